package dev.inlay.stats;

import dev.inlay.table.Bounds;
import dev.inlay.table.Value;
import java.util.Arrays;
import java.util.List;

/** The files' ranges of one column as one sorted row of ends, with running counts along it. */
final class Ranges {
  record Entry(Bounds.Range range, long rows) {}

  /** The files whose range holds a value, and all their rows. */
  record Holders(int files, long rows) {}

  /**
   * Ranges are inclusive, so at one value every min comes before every max.
   *
   * @param head the value's number or first telling bytes, which settle most comparisons without a
   *     cache miss
   */
  private record End(long head, Value value, boolean isMax, int file) implements Comparable<End> {
    @Override
    public int compareTo(End other) {
      int order =
          head != other.head ? Long.compare(head, other.head) : value.compareTo(other.value);
      return order != 0 ? order : Boolean.compare(isMax, other.isMax);
    }
  }

  /** How many bytes all values begin with. */
  private final int prefix;

  private final End[] ends;
  private final int[] minAt;
  private final int[] maxAt;

  /** Element i counts what lies before end i. */
  private final int[] minsBefore;

  private final long[] openRowsBefore;

  /**
   * For a min, the last of the unbroken run of mins that it is in; for a max, the first of its run.
   */
  private final int[] inner;

  Ranges(List<Entry> entries) {
    prefix = commonPrefix(entries);
    ends = new End[2 * entries.size()];
    for (int file = 0; file < entries.size(); file++) {
      ends[2 * file] = end(entries.get(file).range.min(), false, file);
      ends[2 * file + 1] = end(entries.get(file).range.max(), true, file);
    }
    Arrays.sort(ends);
    minAt = new int[entries.size()];
    maxAt = new int[entries.size()];
    minsBefore = new int[ends.length + 1];
    openRowsBefore = new long[ends.length + 1];
    inner = new int[ends.length];
    for (int i = 0; i < ends.length; i++) {
      End end = ends[i];
      long rows = entries.get(end.file).rows;
      (end.isMax ? maxAt : minAt)[end.file] = i;
      minsBefore[i + 1] = minsBefore[i] + (end.isMax ? 0 : 1);
      openRowsBefore[i + 1] = openRowsBefore[i] + (end.isMax ? -rows : rows);
      inner[i] = end.isMax && ends[i - 1].isMax ? inner[i - 1] : i;
    }
    for (int i = ends.length - 2; i >= 0; i--) {
      if (!ends[i].isMax && !ends[i + 1].isMax) {
        inner[i] = inner[i + 1];
      }
    }
  }

  /** Those that begin before this file ends, less those that end before it begins, less itself. */
  int overlaps(int file) {
    return minsBefore[maxAt[file]] - maxesBefore(minAt[file]) - 1;
  }

  /**
   * A file's range without its ragged edges: from the last min before any range ends, to the first
   * max after the last has begun.
   *
   * <p>Files that hold the same kind of values differ in their bounds by chance, and by much where
   * values have a long tail or are text, yet hardly a row lies between those bounds. The core of
   * [1, 90], [2, 400] and [3, 7000] is [3, 90], so their depth is 3, not 1.5. Disjoint ranges and
   * neighbours that overlap a little are their own cores.
   */
  Bounds.Range core(int file) {
    return new Bounds.Range(ends[inner[minAt[file]]].value, ends[inner[maxAt[file]]].value);
  }

  /** The value must lie in the core of the given file, which narrows the search. */
  Holders holders(Value value, int file) {
    End probe = end(value, false, file);
    int from = inner[minAt[file]] + 1;
    int to = inner[maxAt[file]];
    while (from < to) {
      int middle = (from + to) >>> 1;
      if (ends[middle].compareTo(probe) <= 0) {
        from = middle + 1;
      } else {
        to = middle;
      }
    }
    return new Holders(minsBefore[from] - maxesBefore(from), openRowsBefore[from]);
  }

  private End end(Value value, boolean isMax, int file) {
    return new End(
        value.number() + Interpolation.digits(value.bytes(), prefix), value, isMax, file);
  }

  private static int commonPrefix(List<Entry> entries) {
    Bounds all =
        entries.stream().<Bounds>map(Entry::range).reduce(Bounds.Rangeless.EMPTY, Bounds::union);
    return all instanceof Bounds.Range range
        ? Math.max(0, Arrays.mismatch(range.min().bytes(), range.max().bytes()))
        : 0;
  }

  private int maxesBefore(int end) {
    return end - minsBefore[end];
  }
}
