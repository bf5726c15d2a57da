package dev.inlay.planner;

import static java.util.Objects.requireNonNull;

import dev.inlay.planner.FileFacts.RowGroupFacts;
import dev.inlay.table.Bounds;
import dev.inlay.table.RowWindow;
import dev.inlay.zorder.KeyRows;
import dev.inlay.zorder.KeySample;
import dev.inlay.zorder.RankedKey;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A sample of every row group, inferred from a few that were read and from the bounds of all.
 *
 * <p>Parquet is read a page at a time, so a small read yields a few clumps: some hours of a year,
 * or some corners of a clustered table. A tree built on clumps forecasts far too well. Instead,
 * each row group borrows rows from the nearest one that was read, its <em>donor</em>, and stretches
 * them over its own bounds: a value that stood at the donor's 30th percentile becomes the 30th
 * percentile of what was seen within those bounds. That keeps skew, ties, nulls and the correlation
 * between keys, and takes the layout from the footers.
 */
final class InferredSample implements TableSample {
  private static final int DONOR_ROWS = 24_000;
  private static final int MAX_DONORS = 128;

  /**
   * Whole row groups show correlation best, but with fewer donors than this, parts of more serve
   * better.
   */
  private static final int FEW_DONORS = 3;

  private static final int MIN_WINDOW_ROWS = 2048;

  /** Fewer seen values than this would pass for frequent ones. */
  private static final int MIN_SEEN_VALUES = 64;

  private final Samples samples;
  private final IdentityHashMap<RowGroupFacts, KeySample> donorOf = new IdentityHashMap<>();
  private final KeySample seen;
  private final int rowsPerDonor;

  InferredSample(List<RowGroupFacts> all, Samples samples, long budgetBytes) {
    this.samples = samples;
    long rows = all.stream().mapToLong(RowGroupFacts::rows).sum();
    double typicalBytes =
        all.stream().mapToDouble(group -> (double) group.keyBytes() * group.rows()).sum() / rows;
    double typicalEntry =
        all.stream().mapToDouble(group -> (double) group.entryBytes() * group.rows()).sum() / rows;
    int count =
        (int)
            Math.max(
                1,
                Math.max(
                    Math.min(MAX_DONORS, budgetBytes / typicalBytes / 1.1),
                    Math.min(FEW_DONORS, budgetBytes / typicalEntry / 1.5)));
    rowsPerDonor = DONOR_ROWS / count;
    List<RowGroupFacts> donors = new ArrayList<>();
    int[] nearest = new int[all.size()];
    long before = 0;
    for (int at = 0; at < all.size(); at++) {
      // Each donor holds the middle row of one of equal stretches of the table, and serves that
      // stretch.
      nearest[at] = (int) ((before + all.get(at).rows() / 2.0) / rows * count);
      before += all.get(at).rows();
      while (donors.size() < count && (donors.size() + 0.5) * rows / count <= before) {
        donors.add(all.get(at));
      }
    }
    List<KeyRows> picks =
        samples
            .reader()
            .read(
                donors.stream().map(donor -> window(donor, budgetBytes / count)).toList(),
                samples.keys());
    List<KeySample> ranked = picks.stream().map(samples::rank).toList();
    for (int at = 0; at < all.size(); at++) {
      donorOf.put(all.get(at), ranked.get(nearest[at]));
    }
    seen = samples.join(donors, picks);
  }

  private RowWindow window(RowGroupFacts donor, long bytes) {
    double share =
        donor.keyBytes() <= bytes ? 1 : (double) (bytes - donor.entryBytes()) / donor.keyBytes();
    long rows = Math.min(donor.rows(), Math.max(MIN_WINDOW_ROWS, (long) (share * donor.rows())));
    return new RowWindow(donor.file(), donor.index(), rows, (int) Math.min(rows, rowsPerDonor));
  }

  @Override
  public KeySample of(List<FileFacts> files, int wanted) {
    List<RowGroupFacts> rowGroups = FileFacts.rowGroups(files);
    int[] quotas = Samples.quotas(rowGroups, wanted);
    SplittableRandom random = new SplittableRandom(wanted);
    return samples.join(
        rowGroups,
        IntStream.range(0, quotas.length)
            .mapToObj(at -> infer(rowGroups.get(at), quotas[at], random))
            .toList());
  }

  private KeyRows infer(RowGroupFacts rowGroup, int count, SplittableRandom random) {
    KeySample donor = requireNonNull(donorOf.get(rowGroup));
    KeyRows rows = samples.blank(count);
    int[] borrowed = new int[count];
    for (int row = 0; row < count; row++) {
      borrowed[row] = (int) ((row + random.nextDouble()) * donor.size() / count);
      rows.setOrdinal(row, row * rowGroup.rows() / count);
    }
    for (int key = 0; count > 0 && key < donor.keys().size(); key++) {
      Bounds bounds = rowGroup.box().bounds().get(key);
      if (bounds instanceof Bounds.Range range) {
        stretch(donor, borrowed, key, range, rows, random);
      } else if (bounds == Bounds.Rangeless.UNKNOWN) {
        for (int row = 0; row < count; row++) {
          rows.copy(key, row, donor.rows(), borrowed[row]);
        }
      }
    }
    return rows;
  }

  private void stretch(
      KeySample donor,
      int[] borrowed,
      int key,
      Bounds.Range range,
      KeyRows rows,
      SplittableRandom random) {
    RankedKey source = donor.keys().get(key);
    KeyScale scale = new KeyScale(seen.keys().get(key));
    ValueLine line = new ValueLine(range, source.isText());
    int first = scale.countBelow(range.min());
    int count = scale.countUpTo(range.max()) - first;
    // What one donor alone shows of a range may be just its beginning.
    boolean wellSeen =
        count >= MIN_SEEN_VALUES
            && (count > 1.5 * rowsPerDonor
                || line.place(scale.valueAt(first + count - 1)) - line.place(scale.valueAt(first))
                    > 0.5);
    for (int row = 0; row < borrowed.length; row++) {
      int rank = source.rank(borrowed[row]);
      if (source.values() > 0 && (rank == RankedKey.NULL_RANK || rank > source.distinctValues())) {
        rows.copy(key, row, donor.rows(), borrowed[row]);
        continue;
      }
      double percentile =
          source.values() == 0
              ? random.nextDouble()
              : random.nextDouble(source.valuesBelow(rank), source.valuesBelow(rank + 1))
                  / source.values();
      if (wellSeen) {
        rows.copy(
            key, row, seen.rows(), scale.key().rowOfValue(first + (int) (percentile * count)));
      } else if (source.isText()) {
        rows.setText(key, row, line.valueAt(percentile).bytes());
      } else {
        rows.setNumber(key, row, line.valueAt(percentile).number());
      }
    }
  }
}
