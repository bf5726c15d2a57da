package dev.inlay.planner;

import dev.inlay.zorder.KeySample;
import dev.inlay.zorder.Layout;
import dev.inlay.zorder.Shape;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Divides files that are too many for one group, so that each pass comes closer to the layout of
 * them all.
 */
final class Regions {
  private static final int PLACES_PER_REGION = 8;

  private final List<FileFacts> files;
  private final long maxBytes;
  private final long evenBytes;
  private final List<Integer> byPlace;

  /** {@code sample} is of the group's keys. */
  Regions(Group all, KeySample sample, long maxBytes) {
    this.files = all.inputs();
    this.maxBytes = maxBytes;
    int count = (int) Math.min(files.size(), (all.bytes() - 1) / maxBytes + 1);
    evenBytes = all.bytes() / count;
    double[] place = new double[files.size()];
    if (sample.size() > 0) {
      Layout layout = all.layout(sample, new Shape(count, PLACES_PER_REGION, 1));
      long end = 0;
      for (int file = 0, row = 0; file < place.length; file++) {
        end += files.get(file).rowGroups().stream().mapToLong(FileFacts.RowGroupFacts::rows).sum();
        int first = row;
        for (; row < sample.size() && sample.rows().ordinal(row) < end; row++) {
          place[file] += layout.leafOfSampled(row);
        }
        place[file] /= Math.max(1, row - first);
      }
    }
    byPlace =
        IntStream.range(0, place.length)
            .boxed()
            .sorted(Comparator.comparingDouble(file -> place[file]))
            .toList();
  }

  /**
   * Files that lie near each other. Only a single file may exceed the limit.
   *
   * @param shift moves the borders by this share of a region
   */
  List<List<FileFacts>> divide(double shift) {
    List<Set<Integer>> regions = new ArrayList<>(List.of(new TreeSet<>()));
    double border = (1 - shift) * evenBytes;
    long before = 0;
    long held = 0;
    for (int file : byPlace) {
      long bytes = files.get(file).file().bytes();
      if (held > 0 && (held + bytes > maxBytes || before + bytes / 2.0 > border)) {
        regions.add(new TreeSet<>());
        border = Math.max(border, (double) before) + evenBytes;
        held = 0;
      }
      regions.get(regions.size() - 1).add(file);
      before += bytes;
      held += bytes;
    }
    return regions.stream()
        .map(region -> region.stream().map(files::get).toList())
        .filter(region -> FileFacts.rows(region) > 0)
        .toList();
  }
}
