package dev.inlay.stats;

import static dev.inlay.table.Bounds.Rangeless.EMPTY;
import static dev.inlay.table.Bounds.Rangeless.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.inlay.table.Bounds;
import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.KeyOrder;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Value;
import dev.inlay.table.ValueType;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TableScanTest {
  static Snapshot snapshot(KeyOrder order, List<DataFile> files) {
    List<Column> columns =
        List.of(
            new Column(List.of("key"), Column.BY_NAME, new ValueType("any", order, "any"), false));
    return new Snapshot(columns, columns, List.of(), files, List.of(), List.of());
  }

  static DataFile file(long rows, Bounds bounds) {
    return new DataFile("file", "", 1, rows, List.of(bounds));
  }

  static ColumnOverlap scan(KeyOrder order, List<DataFile> files) {
    return TableScan.of(snapshot(order, files), 100).columns().get(0);
  }

  private static Bounds.Range range(long min, long max) {
    return new Bounds.Range(Value.of(min), Value.of(max));
  }

  private static boolean holds(Bounds.Range range, Value value) {
    return range.min().compareTo(value) <= 0 && value.compareTo(range.max()) <= 0;
  }

  @Test
  void countsEachKindOfFile() {
    ColumnOverlap found =
        scan(
            KeyOrder.SIGNED,
            List.of(
                file(10, range(0, 9)),
                file(10, range(0, 9)),
                file(20, range(50, 50)),
                file(25, UNKNOWN),
                file(35, EMPTY)));
    assertThat(found)
        .isEqualTo(
            new ColumnOverlap(
                found.column(),
                1.5,
                2.0 / 3,
                List.of(new Bucket(1, 1, 1, 20), new Bucket(2, 2, 2, 20)),
                1,
                1,
                1,
                0.55));
  }

  @Test
  void withoutRangesThereIsNoDepth() {
    ColumnOverlap unknown = scan(KeyOrder.BYTES, List.of(file(5, UNKNOWN)));
    assertThat(unknown).isEqualTo(new ColumnOverlap(unknown.column(), 0, 0, List.of(), 0, 1, 0, 0));
    assertThat(scan(KeyOrder.BYTES, List.of()))
        .isEqualTo(new ColumnOverlap(unknown.column(), 0, 0, List.of(), 0, 0, 0, 0));
  }

  @Test
  void aFileAloneInItsPartitionIsNotSmall() {
    BiFunction<String, Long, DataFile> sized =
        (partition, bytes) -> new DataFile("file", partition, bytes, 1, List.of(UNKNOWN));
    TableScan scan =
        TableScan.of(
            snapshot(
                KeyOrder.SIGNED,
                List.of(
                    sized.apply("a", 74L),
                    sized.apply("a", 75L),
                    sized.apply("a", 129L),
                    sized.apply("b", 32L))),
            100);
    assertThat(scan.partitions()).isEqualTo(2);
    assertThat(scan.sizes())
        .isEqualTo(
            new FileSizes(
                100,
                32,
                75,
                129,
                1,
                74,
                List.of(
                    new Bucket(17, 32, 1, 1),
                    new Bucket(33, 64, 0, 0),
                    new Bucket(65, 128, 2, 2),
                    new Bucket(129, 256, 1, 1))));
  }

  @Property(tries = 300, seed = "1")
  void equalsBruteForce(@ForAll long seed) {
    Random random = new Random(seed);
    int values = 1 + random.nextInt(30);
    List<Bounds.Range> ranges =
        Stream.generate(() -> random.longs(2, -5, values).sorted().toArray())
            .limit(1 + random.nextInt(12))
            .map(ends -> range(ends[0], ends[1]))
            .toList();
    List<DataFile> files =
        ranges.stream().map(range -> file(1 + random.nextInt(100), range)).toList();
    double rows = files.stream().mapToLong(DataFile::rows).sum();
    double depth = 0;
    double read = 0;
    double overlaps = 0;
    for (int i = 0; i < files.size(); i++) {
      Bounds.Range own = ranges.get(i);
      long from = core(ranges, own, true);
      long to = core(ranges, own, false);
      for (int j = 0; j < files.size(); j++) {
        Bounds.Range other = ranges.get(j);
        overlaps += i != j && (holds(own, other.min()) || holds(other, own.min())) ? 1 : 0;
        double share =
            LongStream.rangeClosed(from, to).filter(value -> holds(other, Value.of(value))).count()
                / (to - from + 1.0);
        depth += share * files.get(i).rows() / rows;
        read += share * files.get(i).rows() / rows * files.get(j).rows() / rows;
      }
    }

    ColumnOverlap found = scan(KeyOrder.SIGNED, files);

    assertThat(found.overlaps()).isEqualTo(overlaps / files.size());
    assertThat(found.depth()).isCloseTo(depth, within(0.02));
    assertThat(found.pointSkipRatio()).isCloseTo(1 - read, within(0.005));
    assertThat(found.depthHistogram().stream().mapToInt(Bucket::files).sum())
        .isEqualTo(files.size());
  }

  private static long core(List<Bounds.Range> ranges, Bounds.Range own, boolean start) {
    LongUnaryOperator firstMaxFrom =
        value ->
            ranges.stream()
                .mapToLong(range -> range.max().number())
                .filter(max -> max >= value)
                .min()
                .orElseThrow();
    LongUnaryOperator lastMinTo =
        value ->
            ranges.stream()
                .mapToLong(range -> range.min().number())
                .filter(min -> min <= value)
                .max()
                .orElseThrow();
    return start
        ? firstMaxFrom.andThen(lastMinTo).applyAsLong(own.min().number())
        : lastMinTo.andThen(firstMaxFrom).applyAsLong(own.max().number());
  }

  @Test
  void interpolatesAcrossTheWidestRanges() {
    assertThat(
            Interpolation.at(range(Long.MIN_VALUE, Long.MAX_VALUE), 0.75, KeyOrder.SIGNED).number())
        .isEqualTo(1L << 62);
    assertThat(
            Interpolation.at(range(Long.MAX_VALUE - 1, Long.MAX_VALUE), 0.75, KeyOrder.SIGNED)
                .number())
        .isEqualTo(Long.MAX_VALUE);
    for (double limit : new double[] {Double.MAX_VALUE, Double.POSITIVE_INFINITY}) {
      Bounds.Range all =
          range(
              KeyOrder.DOUBLE.number(Double.doubleToLongBits(-limit)),
              KeyOrder.DOUBLE.number(Double.doubleToLongBits(limit)));
      assertThat(Interpolation.at(all, 0.25, KeyOrder.DOUBLE))
          .isStrictlyBetween(all.min(), Value.of(0));
    }
  }
}
