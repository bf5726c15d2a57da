package dev.inlay.table;

import org.apache.parquet.io.InputFile;

/** Reads a table's data files. Thread-safe. */
public interface FileSource {
  InputFile open(DataFile file);

  ParquetFooter footer(DataFile file);
}
