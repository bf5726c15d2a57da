package dev.inlay.rewriter;

import dev.inlay.rewriter.column.Physical;
import dev.inlay.rewriter.column.TextPool;
import dev.inlay.rewriter.read.ColumnReader;
import dev.inlay.table.ByteRange;
import dev.inlay.table.Column;
import dev.inlay.table.ParquetSchema;
import dev.inlay.table.Projection;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** Where the keys lie in one schema, and how their values become what a layout compares. */
final class KeyLeaves {
  private KeyLeaves() {}

  /**
   * Returns null if the file lacks the key or stores it as something that does not compare; its
   * rows then count as null.
   */
  static @Nullable Physical find(ParquetSchema schema, Column key) {
    ParquetSchema.Leaf leaf = schema.find(key);
    return leaf == null
            || leaf.maxRepetition() > 0
            || !leaf.type().domain().equals(key.type().domain())
        ? null
        : Physical.of(leaf);
  }

  /** Where a row group stores the keys. */
  static Stream<ByteRange> chunks(Projection projection, List<Column> keys, RowGroup rowGroup) {
    return keys.stream()
        .flatMap(key -> Stream.ofNullable(find(projection.schema(), key)))
        .flatMap(key -> Stream.ofNullable(projection.sources().get(key.leaf().index()).stored()))
        .map(stored -> ByteRange.of(rowGroup.getColumns().get(stored.index())));
  }

  /** A value of a numeric order. Wide decimals are numbers that are stored as texts. */
  static long number(Physical key, long value, TextPool texts) {
    int id = ColumnReader.id(value);
    return key.isText()
        ? key.order().number(texts.data(), texts.from(id), texts.length(id))
        : key.order().number(value);
  }

  /** A value of an order that is not numeric. */
  static byte[] text(Physical key, long value, TextPool texts) {
    int id = ColumnReader.id(value);
    return key.order().bytes(texts.data(), texts.from(id), texts.length(id));
  }
}
