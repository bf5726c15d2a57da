package dev.inlay.planner;

import dev.inlay.zorder.KeySample;
import dev.inlay.zorder.Layout;
import dev.inlay.zorder.Shape;
import dev.inlay.zorder.Strategy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what to rewrite of one <em>family</em>: the files of a partition that merge exactly.
 *
 * <p>There are three options: nothing, the <em>loose</em> files (wrongly sized, or foreign and read
 * by many filters), and all. The cheapest wins unless rewriting all reads clearly fewer rows. For
 * example, when 64 clustered files are joined by 3 that span every key, those 3 are rewritten; when
 * they are joined by 30, all 94 are. The margin that starts a rewrite is wider than the one it aims
 * for, so that a second run finds nothing to do.
 */
final class FileChooser {
  /** A rewrite must spare this share of the reads of the rows that it moves. */
  private static final double LEAST_GAIN = 0.1;

  /**
   * A foreign file is loose if it is read this much more often than one that a rewrite of all would
   * make.
   */
  private static final double LOOSE = 1.25;

  /** Rewriting the loose files suffices if it comes this close to rewriting all. */
  private static final double CLOSE_ENOUGH = 1.25;

  /** Files that this layout wrote are rewritten only once they are this far from it. */
  private static final double DRIFTED = 1.35;

  /** Several groups cannot reach the best layout in one pass, so smaller gains are taken. */
  private static final double WORTH_A_PASS = 1.05;

  /** Groups to rewrite, and the statistics of the whole family afterwards. */
  record Choice(List<Group> groups, Boxes boxes) {}

  private final List<FileFacts> family;
  private final Goal goal;
  private final Sizing sizing;
  private final FileNames names;
  private final Forecaster forecaster;
  private final Group whole;
  private @Nullable KeySample sample;

  FileChooser(List<FileFacts> family, Sizing sizing, Forecaster forecaster) {
    this.family = family;
    this.goal = forecaster.goal();
    this.sizing = sizing;
    this.forecaster = forecaster;
    names = new FileNames(goal);
    whole = group(family);
  }

  Choice choose() {
    Choice nothing = new Choice(List.of(), Boxes.of(family));
    if (whole.rows() == 0 || (!goal.full() && wasCutTogether())) {
      return nothing;
    }
    Choice all = rewrite(family);
    if (goal.full()) {
      return all;
    } else if (whole.shape().files() == 1) {
      return family.size() > 1 || mayBeUnsorted(family.get(0)) ? all : nothing;
    }
    Filters filters = new Filters(sample());
    double best = rowsRead(filters, all.boxes.files());
    double now = rowsRead(filters, nothing.boxes.files());
    List<FileFacts> loose =
        family.stream().filter(file -> isLoose(file, filters, best / whole.rows())).toList();
    if (FileFacts.rows(loose) > 0) {
      Choice some = loose.size() == family.size() ? all : rewrite(loose);
      double then = rowsRead(filters, some.boxes.files());
      if (now - then > LEAST_GAIN * rowsRead(filters, Boxes.of(loose).files())
          || mustChange(loose)) {
        return then > CLOSE_ENOUGH * best ? all : some;
      }
    }
    double margin =
        all.groups.size() > 1
            ? WORTH_A_PASS
            : family.stream().allMatch(this::isForeign) ? 1 / (1 - LEAST_GAIN) : DRIFTED;
    return now > margin * best ? all : nothing;
  }

  private boolean wasCutTogether() {
    String first = names.groupOf(family.get(0).file());
    return first != null
        && family.stream().allMatch(file -> first.equals(names.groupOf(file.file())));
  }

  private boolean isForeign(FileFacts file) {
    return names.groupOf(file.file()) == null;
  }

  /** Bounds cannot show whether the rows inside a file are in order. */
  private boolean mayBeUnsorted(FileFacts file) {
    return goal.strategy() == Strategy.SORT && isForeign(file);
  }

  private boolean isMissized(FileFacts file) {
    return isForeign(file) ? sizing.isSmall(file) || sizing.isLarge(file) : sizing.isTiny(file);
  }

  private boolean isLoose(FileFacts file, Filters filters, double bestShare) {
    return isMissized(file)
        || mayBeUnsorted(file)
        || (isForeign(file)
            && rowsRead(filters, List.of(file.box())) > LOOSE * bestShare * file.box().rows());
  }

  private boolean mustChange(List<FileFacts> loose) {
    return sizing.mergesIntoFewer(
            loose.stream().filter(file -> isMissized(file) && sizing.isSmall(file)).toList())
        || loose.stream()
            .anyMatch(file -> mayBeUnsorted(file) || (isForeign(file) && sizing.isLarge(file)));
  }

  /** A sort serves its first key. */
  private double rowsRead(Filters filters, List<Box> files) {
    return IntStream.range(0, goal.strategy() == Strategy.SORT ? 1 : goal.keys().size())
        .filter(filters::apply)
        .mapToDouble(key -> filters.rowsRead(key, files))
        .sum();
  }

  private Choice rewrite(List<FileFacts> chosen) {
    List<Group> groups =
        FileFacts.dataBytes(chosen) > sizing.limits().groupBytes()
            ? divide(chosen)
            : List.of(chosen.size() == family.size() ? whole : group(chosen));
    Set<FileFacts> rewritten = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Boxes> boxes = new ArrayList<>();
    for (Group group : groups) {
      rewritten.addAll(group.inputs());
      boxes.add(
          forecaster.forecast(
              group, () -> group.equals(whole) ? sample() : forecaster.sample(group)));
    }
    boxes.add(Boxes.of(family.stream().filter(file -> !rewritten.contains(file)).toList()));
    return new Choice(groups, Boxes.concat(boxes));
  }

  /**
   * Groups files that lie near each other in the layout of them all, so that each pass comes closer
   * to it.
   */
  private List<Group> divide(List<FileFacts> chosen) {
    long bytes = FileFacts.dataBytes(chosen);
    int count = (int) ((bytes - 1) / sizing.limits().groupBytes() + 1);
    KeySample all = forecaster.sample(group(chosen));
    Layout layout = goal.strategy().layout(all, new Shape(count, 8, 1));
    double[] place = new double[chosen.size()];
    long end = 0;
    for (int file = 0, row = 0; file < place.length; file++) {
      end += chosen.get(file).box().rows();
      int first = row;
      for (; row < all.size() && all.rows().ordinal(row) < end; row++) {
        place[file] += layout.leafOfSampled(row);
      }
      place[file] /= Math.max(1, row - first);
    }
    Map<Long, Set<Integer>> members = new TreeMap<>();
    long before = 0;
    for (int file :
        IntStream.range(0, place.length)
            .boxed()
            .sorted(Comparator.comparingDouble(file -> place[file]))
            .toList()) {
      members
          .computeIfAbsent(
              (long) ((before + chosen.get(file).dataBytes() / 2.0) / bytes * count),
              key -> new TreeSet<>())
          .add(file);
      before += chosen.get(file).dataBytes();
    }
    return members.values().stream()
        .map(files -> group(files.stream().map(chosen::get).toList()))
        .filter(group -> group.rows() > 0)
        .toList();
  }

  private Group group(List<FileFacts> files) {
    return new Group(files, goal, sizing, FileFacts.dataBytes(files));
  }

  private KeySample sample() {
    if (sample == null) {
      sample = forecaster.sample(whole);
    }
    return sample;
  }
}
