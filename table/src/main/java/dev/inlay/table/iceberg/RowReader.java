package dev.inlay.table.iceberg;

import dev.inlay.table.storage.Failures;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.InternalData;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.parquet.InternalReader;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.parquet.Parquet;
import org.jspecify.annotations.Nullable;

/** Reads a few columns of a data or delete file with Iceberg's own readers, as a query would. */
record RowReader(FileIO io, @Nullable NameMapping mapping) {
  /**
   * Streams the rows in their order. A file that holds other rows than its manifest counts is an
   * error.
   */
  void read(
      ContentFile<?> file, Schema schema, Map<Integer, ?> constants, Consumer<StructLike> action) {
    long count = 0;
    try (CloseableIterable<StructLike> rows = open(file, schema, constants)) {
      for (StructLike row : rows) {
        action.accept(row);
        count++;
      }
      if (count != file.recordCount()) {
        throw new IOException(
            "it holds " + count + " rows where its manifest says " + file.recordCount());
      }
    } catch (IOException | RuntimeException e) {
      throw Failures.explain("read " + file.location(), e);
    }
  }

  private CloseableIterable<StructLike> open(
      ContentFile<?> file, Schema schema, Map<Integer, ?> constants) {
    var input = io.newInputFile(file.location(), file.fileSizeInBytes());
    return file.format() == FileFormat.PARQUET
        ? Parquet.read(input)
            .project(schema)
            .withNameMapping(mapping)
            .createReaderFunc(stored -> InternalReader.create(schema, stored, constants))
            .build()
        : InternalData.read(file.format(), input).project(schema).build();
  }
}
