package dev.inlay.table;

import dev.inlay.table.s3.S3File;
import java.io.IOException;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.io.InputFile;

/** The bytes of a file from one position up to, but not including, another. */
public record ByteRange(long from, long to) {
  public static ByteRange of(ColumnChunk column) {
    ColumnMetaData chunk = column.getMeta_data();
    long dictionary = chunk.getDictionary_page_offset();
    long start =
        dictionary > 0 && dictionary < chunk.getData_page_offset()
            ? dictionary
            : chunk.getData_page_offset();
    return new ByteRange(start, start + chunk.getTotal_compressed_size());
  }

  /**
   * The file, for a reader that expects to read these ranges whole. On S3 they then take few
   * requests.
   */
  public static InputFile expecting(InputFile file, Stream<ByteRange> ranges) throws IOException {
    Address address = file instanceof Address.Known known ? known.address() : null;
    return address == null || address.store() == null
        ? file
        : new S3File(address.store(), address.location(), file.getLength(), ranges.toList());
  }
}
