package dev.inlay.planner;

import dev.inlay.zorder.Strategy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Decides what to rewrite of one <em>family</em>: the files of a partition that merge exactly.
 *
 * <p>Files are lined up by how often they are read, each <em>generation</em> (the files that were
 * cut together) as one. Of the sets at the head of that line, the one wins whose gain most exceeds
 * its price. Files of another layout are cheap to take, since they are taken once; the layout's own
 * are dear, or they would be rewritten for ever. For example, with 100 clustered files and two
 * keys, two new files are laid out alone, small generations merge once they are of similar size,
 * and all is rewritten when the later generations reach about a quarter of the table.
 */
final class FileChooser {
  /** The price of rewriting a whole foreign family, as a share of what its best layout reads. */
  private static final double FOREIGN_PRICE = 0.11;

  /**
   * The same for the layout's own files. It falls with the square root of their share: a small
   * generation is soon merged again, so a gain there does not last.
   */
  private static final double OWN_PRICE = 0.45;

  /**
   * A family that is too large for one group converges by small gains, as long as no data arrives.
   */
  private static final double WORTH_A_PASS = 0.05;

  /**
   * A set ends where files are read this much less often, or at a generation once it has grown by
   * as much.
   */
  private static final double STEP = 1.25;

  /** Where the borders of regions are tried, until some region gains. */
  private static final double[] SHIFTS = {0, 0.5, 0.25, 0.75};

  /**
   * Rewrites that share no file, and whether they fall short of one group of all that is worth it.
   */
  record Choice(List<Move> moves, boolean inPasses) {}

  private record Entry(FileFacts file, String generation, boolean missized, double shareRead) {}

  private final List<FileFacts> family;
  private final Goal goal;
  private final Scope scope;
  private final Sizing sizing;
  private final FileNames names;
  private final Forecaster forecaster;
  private final Usage usage;
  private final long maxBytes;
  private final IdentityHashMap<List<FileFacts>, Move> moves = new IdentityHashMap<>();

  FileChooser(
      List<FileFacts> family,
      Goal goal,
      Scope scope,
      Sizing sizing,
      Forecaster forecaster,
      Usage usage) {
    this.family = family;
    this.goal = goal;
    this.scope = scope;
    this.sizing = sizing;
    this.forecaster = forecaster;
    this.usage = usage;
    names = new FileNames(goal);
    maxBytes = Math.min(scope.maxBytes(), sizing.limits().groupBytes());
  }

  Choice choose() {
    List<FileFacts> wanted =
        FileFacts.rows(family) == 0 ? List.of() : scope.full() ? family : worthwhile();
    if (wanted.isEmpty()) {
      return new Choice(List.of(), false);
    }
    return bytes(wanted) <= maxBytes
        ? new Choice(List.of(move(wanted)), false)
        : new Choice(pass(wanted), true);
  }

  private List<FileFacts> worthwhile() {
    // A workload may have changed since the files were cut.
    if (!goal.fitted()
        && family.stream().noneMatch(FileFacts::hasManyDeletes)
        && !isForeign(family.get(0))
        && family.stream().map(this::generation).distinct().count() == 1) {
      return List.of();
    } else if (group(family).shape().files() == 1) {
      return family.size() > 1 || mayBeUnsorted(family.get(0)) || family.get(0).hasManyDeletes()
          ? family
          : List.of();
    }
    List<Entry> line = line();
    double best = usage.rowsRead(move(family).boxes().files());
    double now = usage.rowsRead(FileFacts.boxes(family));
    List<FileFacts> chosen = List.of();
    double leastCost = mustChange(family) ? Double.POSITIVE_INFINITY : now;
    for (List<FileFacts> head : heads(line)) {
      double price = best * price(head);
      if (FileFacts.rows(head) > 0 && best + price < leastCost) {
        double cost = now - move(head).gain(usage) + price;
        if (cost < leastCost) {
          leastCost = cost;
          chosen = head;
        }
      }
    }
    return chosen;
  }

  private List<Entry> line() {
    Map<String, Double> shares = new HashMap<>();
    family.stream()
        .filter(file -> !isForeign(file))
        .collect(Collectors.groupingBy(this::generation))
        .forEach((name, files) -> shares.put(name, shareRead(files)));
    return family.stream()
        .map(
            file ->
                new Entry(
                    file,
                    generation(file),
                    isMissized(file),
                    isForeign(file)
                        ? shareRead(List.of(file))
                        : shares.getOrDefault(generation(file), 0.0)))
        .sorted(
            Comparator.comparing(Entry::missized)
                .thenComparingDouble(Entry::shareRead)
                .thenComparing(Entry::generation)
                .reversed())
        .toList();
  }

  /**
   * Growing sets from the head of the line, the last of them the family. Each keeps the table's
   * order.
   */
  private List<List<FileFacts>> heads(List<Entry> line) {
    List<List<FileFacts>> heads = new ArrayList<>();
    Set<FileFacts> taken = Collections.newSetFromMap(new IdentityHashMap<>());
    long bytes = 0;
    long lastBytes = 0;
    Entry first = line.get(0);
    Entry previous = first;
    for (Entry entry : line) {
      boolean differs =
          !entry.generation.equals(previous.generation) || entry.shareRead * STEP < first.shareRead;
      if (!entry.missized && (previous.missized || (differs && bytes > STEP * lastBytes))) {
        heads.add(family.stream().filter(taken::contains).toList());
        lastBytes = bytes;
        first = entry;
      }
      taken.add(entry.file);
      bytes += entry.file.file().bytes();
      previous = entry;
    }
    heads.add(family);
    return heads;
  }

  private double price(List<FileFacts> files) {
    double foreign =
        (double) bytes(files.stream().filter(this::isForeign).toList()) / bytes(family);
    double own =
        (double) bytes(files.stream().filter(file -> !isForeign(file)).toList()) / bytes(family);
    double ownPrice =
        bytes(family) <= maxBytes
            ? OWN_PRICE
            : family.stream().anyMatch(this::isForeign) ? OWN_PRICE / 2 : WORTH_A_PASS;
    return FOREIGN_PRICE * foreign + ownPrice * Math.sqrt(own);
  }

  private List<Move> pass(List<FileFacts> wanted) {
    Group all = group(wanted);
    Regions regions =
        new Regions(all, forecaster.ofKeys(forecaster.sample(all), goal.keys()), maxBytes);
    for (double shift : SHIFTS) {
      List<Move> gaining =
          regions.divide(shift).stream()
              .filter(region -> bytes(region) <= scope.maxBytes())
              .map(this::move)
              .filter(
                  move ->
                      scope.full()
                          || mustChange(move.group().inputs())
                          || move.gain(usage) > WORTH_A_PASS * usage.rowsRead(move.boxes().files()))
              .toList();
      if (!gaining.isEmpty()) {
        return gaining;
      }
    }
    return List.of();
  }

  private double shareRead(List<FileFacts> files) {
    return usage.rowsRead(FileFacts.boxes(files)) / Math.max(1, FileFacts.rows(files));
  }

  /** Empty for a file that this layout did not write. */
  private String generation(FileFacts file) {
    return Objects.requireNonNullElse(names.groupOf(file.file()), "");
  }

  private boolean isForeign(FileFacts file) {
    return generation(file).isEmpty();
  }

  /** Bounds cannot show whether the rows inside a file are in order. */
  private boolean mayBeUnsorted(FileFacts file) {
    return goal.strategy() == Strategy.SORT && isForeign(file);
  }

  private boolean isSmall(FileFacts file) {
    return isForeign(file) ? sizing.isSmall(file) : sizing.isTiny(file);
  }

  private boolean isUnfit(FileFacts file) {
    return mayBeUnsorted(file)
        || file.hasManyDeletes()
        || (isForeign(file) && sizing.isLarge(file));
  }

  private boolean isMissized(FileFacts file) {
    return isSmall(file) || isUnfit(file);
  }

  private boolean mustChange(List<FileFacts> files) {
    return sizing.mergesIntoFewer(files.stream().filter(this::isSmall).toList())
        || files.stream().anyMatch(this::isUnfit);
  }

  private Move move(List<FileFacts> files) {
    return moves.computeIfAbsent(files, unused -> forecaster.forecast(group(files)));
  }

  private Group group(List<FileFacts> files) {
    return new Group(files, goal, sizing, usage, FileFacts.dataBytes(files));
  }

  private static long bytes(List<FileFacts> files) {
    return files.stream().mapToLong(file -> file.file().bytes()).sum();
  }
}
