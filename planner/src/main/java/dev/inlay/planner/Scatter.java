package dev.inlay.planner;

import dev.inlay.table.Column;
import dev.inlay.table.partition.NewPartition;
import dev.inlay.zorder.KeySample;
import dev.inlay.zorder.Layout;
import dev.inlay.zorder.Parts;
import dev.inlay.zorder.RankedKey;
import dev.inlay.zorder.Shape;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How a group's rows go to new partitions.
 *
 * @param shapes of each partition's files, in the order of the census
 */
record Scatter(Census census, List<Shape> shapes) {
  Shape shape() {
    return new Parts(shapes, row -> 0).shape();
  }

  /** The keys, and then the other columns that rows are routed by. */
  List<Column> columns(List<Column> keys) {
    return Stream.concat(keys.stream(), census.columns().stream()).distinct().toList();
  }

  /** Of each file, by its number in the layout. */
  List<NewPartition> partitionOfFiles() {
    return IntStream.range(0, shapes.size())
        .boxed()
        .flatMap(
            part -> Collections.nCopies(shapes.get(part).files(), census.partition(part)).stream())
        .toList();
  }

  /** Divides a sample of the given columns. */
  Parts parts(KeySample sample, List<Column> columns) {
    long[][] codes = new long[census.columns().size()][];
    for (int at = 0; at < codes.length; at++) {
      int field = at;
      RankedKey key = sample.keys().get(columns.indexOf(census.columns().get(field)));
      long[] ofRank =
          IntStream.rangeClosed(0, key.distinctValues())
              .mapToLong(
                  rank ->
                      rank == RankedKey.NULL_RANK
                          ? Layout.NULL
                          : key.isText()
                              ? census.textCode(field, key.text(rank), 0, key.text(rank).length)
                              : Layout.numberCode(key.number(rank)))
              .toArray();
      codes[field] =
          IntStream.range(0, sample.size()).mapToLong(row -> ofRank[key.rank(row)]).toArray();
    }
    int[] parts = new int[sample.size()];
    census.number(codes, parts.length, parts);
    return new Parts(shapes, row -> parts[row]);
  }

  /**
   * Routes by {@link #columns}, first to a partition and then by a layout of its {@link #parts}.
   */
  Layout around(Layout parts, List<Column> keys) {
    return new DividedLayout(census, parts, shapes.size(), keys.size(), columns(keys));
  }
}
