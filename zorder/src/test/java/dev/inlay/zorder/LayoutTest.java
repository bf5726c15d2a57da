package dev.inlay.zorder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutTest {
  private static final long NAN = Long.MAX_VALUE;
  private final SplittableRandom random = new SplittableRandom(1);

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void independentKeysComeCloseToTheIdealGrid(int keys) {
    IntToLongFunction[] columns = new IntToLongFunction[keys];
    Arrays.fill(columns, (IntToLongFunction) row -> random.nextLong());
    KeySample sample = numbers(60_000, columns);
    for (int files : new int[] {2, 3, 5, 7, 12, 20, 31, 45, 50, 61, 64, 70, 90, 100, 150}) {
      Layout layout = Strategy.ZORDER.layout(sample, new Shape(files, 1, 1));
      double read =
          IntStream.range(0, keys)
              .mapToDouble(key -> shareRead(sample, layout, key))
              .average()
              .orElseThrow();

      assertThat(read / Math.pow(files, -1.0 / keys)).as("%d files", files).isLessThan(1.08);
    }
  }

  @Test
  void aSmallEnumBesideAWideIdPrunesAndLeavesTheRestOfTheCutsToIt() {
    KeySample sample = numbers(40_000, row -> random.nextInt(2), row -> random.nextLong());
    Layout layout = Strategy.ZORDER.layout(sample, new Shape(64, 1, 1));
    assertThat(shareRead(sample, layout, 0)).isLessThan(0.52);
    assertThat(shareRead(sample, layout, 1)).isLessThan(0.04);
  }

  @Test
  void theLeastNumbersStayApart() {
    KeySample sample = numbers(3000, row -> Long.MIN_VALUE + row % 3);
    assertThat(shareRead(sample, Strategy.ZORDER.layout(sample, new Shape(3, 1, 1)), 0))
        .isLessThan(0.34);
    assertThat(sample.keys().get(0).number(1)).isEqualTo(Long.MIN_VALUE);
  }

  @Test
  void nanIsKeptToAsFewFilesAsItFills() {
    KeySample sample =
        numbers(40_000, row -> row % 100 == 0 ? NAN : random.nextInt(), row -> random.nextLong());
    Layout layout = Strategy.ZORDER.layout(sample, new Shape(64, 1, 1));
    assertThat(IntStream.range(0, 400).map(at -> layout.leafOfSampled(at * 100)).distinct().count())
        .isEqualTo(1);
  }

  @Test
  void aKeyThatFollowsAnotherCostsNoCuts() {
    KeySample sample =
        numbers(40_000, row -> row, row -> row + random.nextInt(50), row -> random.nextLong());
    Layout layout = Strategy.ZORDER.layout(sample, new Shape(64, 1, 1));
    assertThat(
            IntStream.range(0, 3)
                .mapToDouble(key -> shareRead(sample, layout, key))
                .average()
                .orElseThrow())
        .isLessThan(0.135);
  }

  @Property(tries = 150, seed = "1")
  void routingAgreesWithTheSampleAndFillsFilesEvenly(
      @ForAll long seed,
      @ForAll Strategy strategy,
      @ForAll @IntRange(min = 1, max = 20) int files) {
    SplittableRandom dice = new SplittableRandom(seed);
    int size = 4000;
    KeyRows rows = new KeyRows(size, new boolean[] {false, true});
    int numberCount = 1 << dice.nextInt(12);
    int textLength = dice.nextInt(12);
    double nullShare = dice.nextInt(4) / 3.0;
    for (int row = 0; row < size; row++) {
      rows.setOrdinal(row, row);
      if (dice.nextDouble() >= nullShare) {
        rows.setNumber(0, row, dice.nextInt(numberCount) * 0x9E3779B97F4A7C15L + Long.MIN_VALUE);
      }
      if (dice.nextInt(10) > 0) {
        rows.setText(1, row, text(dice, textLength));
      }
    }
    KeySample sample =
        new KeySample(rows, List.of(new RankedKey(rows, 0, false), new RankedKey(rows, 1, false)));
    Shape shape = new Shape(files, 1 + dice.nextInt(3), 1 + dice.nextInt(4));
    Layout layout = strategy.layout(sample, shape);
    long[][] codes = {rows.numbers(0), rows.numbers(1).clone()};
    for (int row = 0; row < size; row++) {
      if (codes[1][row] != Layout.NULL) {
        codes[1][row] = layout.textCode(1, rows.text(1, row), 0, rows.text(1, row).length);
      }
    }
    int[] leaves = new int[size];
    layout.route(codes, size, 0, leaves);

    assertThat(leaves).isEqualTo(IntStream.range(0, size).map(layout::leafOfSampled).toArray());
    int[] fileRows = new int[files];
    Arrays.stream(leaves).forEach(leaf -> fileRows[leaf / (shape.leaves() / files)]++);
    assertThat(Arrays.stream(fileRows))
        .allSatisfy(count -> assertThat((double) count * files / size).isCloseTo(1, within(0.1)));
  }

  @Property(tries = 100, seed = "2")
  void textsSortAsUnsignedBytesAndTiesKeepTheirOrder(
      @ForAll long seed, @ForAll @IntRange(max = 600) int size) {
    SplittableRandom dice = new SplittableRandom(seed);
    byte[][] texts = Stream.generate(() -> text(dice, 20)).limit(size).toArray(byte[][]::new);
    int[] rows = StableSort.identity(size);
    new StableSort().byText(rows, 0, size, row -> texts[row]);
    assertThat(rows)
        .isEqualTo(
            IntStream.range(0, size)
                .boxed()
                .sorted((a, b) -> Arrays.compareUnsigned(texts[a], texts[b]))
                .mapToInt(row -> row)
                .toArray());
  }

  /** A long shared prefix, then bytes that test padding and sign. */
  private static byte[] text(SplittableRandom dice, int maxTail) {
    byte[] text =
        Arrays.copyOf(
            "https://shop.example.com/".getBytes(StandardCharsets.UTF_8),
            25 + dice.nextInt(maxTail + 1));
    for (int at = 25; at < text.length; at++) {
      text[at] = (byte) (dice.nextInt(3) - 1);
    }
    return text;
  }

  private static KeySample numbers(int size, IntToLongFunction... columns) {
    KeyRows rows = new KeyRows(size, new boolean[columns.length]);
    for (int row = 0; row < size; row++) {
      rows.setOrdinal(row, row);
      for (int key = 0; key < columns.length; key++) {
        rows.setNumber(key, row, columns[key].applyAsLong(row));
      }
    }
    return new KeySample(
        rows,
        IntStream.range(0, columns.length)
            .mapToObj(key -> new RankedKey(rows, key, true))
            .toList());
  }

  /** The share of rows in the leaves whose bounds hold a random row's value. */
  private static double shareRead(KeySample sample, Layout layout, int key) {
    RankedKey ranked = sample.keys().get(key);
    return IntStream.range(0, sample.size())
            .boxed()
            .collect(
                Collectors.groupingBy(
                    layout::leafOfSampled, Collectors.summarizingInt(ranked::rank)))
            .values()
            .stream()
            .mapToDouble(
                leaf ->
                    (double) leaf.getCount()
                        * (ranked.valuesBelow(leaf.getMax() + 1)
                            - ranked.valuesBelow(leaf.getMin())))
            .sum()
        / sample.size()
        / ranked.values();
  }
}
