package dev.inlay.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.inlay.table.Bounds;
import dev.inlay.table.KeyOrder;
import dev.inlay.table.Value;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares the estimates, made from bounds, with the truth over the rows themselves. */
class AccuracyTest {
  private static final int FILES = 64;
  private static final int ROWS = 400;

  /** Places a row of a file between 0 and 1. */
  enum Layout {
    ALL_OVERLAPPING,
    DISJOINT,
    NEIGHBOURS_OVERLAP,
    GRID,
    GRID_WITH_UNEVEN_CUTS,
    HALF_OPTIMIZED;

    double place(int file, double random) {
      return switch (this) {
        case ALL_OVERLAPPING -> random;
        case DISJOINT -> (file + random) / FILES;
        case NEIGHBOURS_OVERLAP -> (file + 1.05 * random) / (FILES + 1);
        case GRID -> (file % 4 + random) / 4;
        case GRID_WITH_UNEVEN_CUTS ->
            cut(file / 4, file % 4) * (1 - random) + cut(file / 4, file % 4 + 1) * random;
        case HALF_OPTIMIZED ->
            file < FILES / 2 ? GRID_WITH_UNEVEN_CUTS.place(file, random) : random;
      };
    }

    private static double cut(int slab, int number) {
      return number / 4.0
          + (number % 4 == 0
              ? 0
              : new SplittableRandom(slab * 4L + number).nextDouble(-0.01, 0.01));
    }
  }

  enum Kind {
    INTEGER(KeyOrder.SIGNED),
    DOUBLE(KeyOrder.DOUBLE),
    LONG_TAIL(KeyOrder.DOUBLE),
    LONG_DECIMAL(KeyOrder.LONG_DECIMAL),
    NUMBERED_TEXT(KeyOrder.BYTES),
    URL(KeyOrder.BYTES);

    final KeyOrder order;

    Kind(KeyOrder order) {
      this.order = order;
    }

    Value at(double place) {
      int number = (int) (place * 1_000_000);
      return switch (this) {
        case INTEGER -> Value.of(number);
        case DOUBLE -> Value.of(order.number(Double.doubleToLongBits(place * 180 - 90)));
        case LONG_TAIL -> Value.of(order.number(Double.doubleToLongBits(1 / (1 - place))));
        case LONG_DECIMAL -> order.value(BigInteger.valueOf(number - 300_000).toByteArray());
        case NUMBERED_TEXT -> text("user-" + (1_000_000 + number));
        case URL ->
            text(
                "https://www.example.com/"
                    + List.of("a", "blog/posts", "help", "search?q=", "shop/items")
                        .get(number / 200_000)
                    + "/"
                    + (1_000_000 + number));
      };
    }

    private static Value text(String text) {
      return Value.of(text.getBytes(StandardCharsets.UTF_8));
    }
  }

  static Stream<Arguments> cases() {
    return Stream.of(Layout.values())
        .flatMap(layout -> Stream.of(Kind.values()).map(kind -> Arguments.of(layout, kind)));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void estimatesAreNearTheTruth(Layout layout, Kind kind) {
    SplittableRandom random = new SplittableRandom(1);
    List<Value> rows = new ArrayList<>();
    List<Bounds.Range> ranges = new ArrayList<>();
    for (int i = 0; i < FILES; i++) {
      int file = i;
      List<Value> values =
          random.doubles(ROWS).mapToObj(draw -> kind.at(layout.place(file, draw))).toList();
      rows.addAll(values);
      ranges.add(new Bounds.Range(Collections.min(values), Collections.max(values)));
    }
    double depth =
        rows.stream()
            .mapToLong(
                value ->
                    ranges.stream()
                        .filter(
                            range ->
                                range.min().compareTo(value) <= 0
                                    && value.compareTo(range.max()) <= 0)
                        .count())
            .average()
            .orElseThrow();

    ColumnOverlap found =
        TableScanTest.scan(
            kind.order, ranges.stream().map(range -> TableScanTest.file(ROWS, range)).toList());

    assertThat(found.depth()).isCloseTo(depth, within(0.1 * depth));
    assertThat(found.pointSkipRatio()).isCloseTo(1 - depth / FILES, within(0.02));
  }
}
