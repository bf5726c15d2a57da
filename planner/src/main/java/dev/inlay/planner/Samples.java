package dev.inlay.planner;

import dev.inlay.planner.FileFacts.RowGroupFacts;
import dev.inlay.table.Column;
import dev.inlay.table.Parallel;
import dev.inlay.table.RowWindow;
import dev.inlay.zorder.KeyRows;
import dev.inlay.zorder.KeySample;
import dev.inlay.zorder.RankedKey;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/** Reads and assembles samples of some keys. */
record Samples(List<Column> keys, KeyReader reader, int threads) {
  /** Ranking in parallel pays from about this many rows. */
  private static final int PARALLEL_ROWS = 10_000;

  /** Divides about {@code total} picks among row groups by their rows, carrying fractions over. */
  static int[] quotas(List<RowGroupFacts> rowGroups, long total) {
    double rate =
        Math.min(1, (double) total / rowGroups.stream().mapToLong(RowGroupFacts::rows).sum());
    int[] quotas = new int[rowGroups.size()];
    long rows = 0;
    long given = 0;
    for (int at = 0; at < quotas.length; at++) {
      rows += rowGroups.get(at).rows();
      quotas[at] = (int) Math.min(rowGroups.get(at).rows(), Math.round(rows * rate) - given);
      given += quotas[at];
    }
    return quotas;
  }

  KeyRows blank(int rows) {
    return new KeyRows(rows, KeyRows.kinds(keys, key -> !key.type().order().isNumeric()));
  }

  /**
   * Picks evenly from all rows, which means reading the key columns whole. Returns the picks of
   * each row group.
   */
  List<KeyRows> readAll(List<RowGroupFacts> rowGroups, long picks) {
    int[] quotas = quotas(rowGroups, picks);
    Iterator<KeyRows> read =
        reader
            .read(
                IntStream.range(0, quotas.length)
                    .filter(at -> quotas[at] > 0)
                    .mapToObj(
                        at ->
                            new RowWindow(
                                rowGroups.get(at).file(),
                                rowGroups.get(at).index(),
                                rowGroups.get(at).rows(),
                                quotas[at]))
                    .toList(),
                keys)
            .iterator();
    KeyRows none = blank(0);
    return Arrays.stream(quotas).mapToObj(quota -> quota > 0 ? read.next() : none).toList();
  }

  /** Joins the picks of consecutive row groups, so that ordinals run through them all. */
  KeySample join(List<RowGroupFacts> rowGroups, List<KeyRows> picks) {
    KeyRows all = blank(picks.stream().mapToInt(KeyRows::size).sum());
    int row = 0;
    long firstOrdinal = 0;
    for (int at = 0; at < picks.size(); at++) {
      all.copyAll(row, picks.get(at), firstOrdinal);
      row += picks.get(at).size();
      firstOrdinal += rowGroups.get(at).rows();
    }
    return rank(all);
  }

  /** Some rows of a sample, given in ascending order. */
  KeySample pick(KeySample sample, int[] rows) {
    KeyRows picked = blank(rows.length);
    for (int row = 0; row < rows.length; row++) {
      picked.setOrdinal(row, sample.rows().ordinal(rows[row]));
      for (int key = 0; key < keys.size(); key++) {
        picked.copy(key, row, sample.rows(), rows[row]);
      }
    }
    return rank(picked);
  }

  KeySample rank(KeyRows rows) {
    return new KeySample(
        rows,
        Parallel.map(
            IntStream.range(0, keys.size()).boxed().toList(),
            rows.size() < PARALLEL_ROWS ? 1 : threads,
            key -> new RankedKey(rows, key, keys.get(key).type().order().isFloating())));
  }
}
