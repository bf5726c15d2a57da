package dev.inlay.planner;

import dev.inlay.zorder.KeySample;
import dev.inlay.zorder.Layout;
import java.util.Arrays;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** A group's layout, with the sample that it came from so that it can be corrected. */
public final class Cuts {
  /** How far from the target a file may be. */
  private static final double SIZE_TOLERANCE = 0.25;

  /**
   * A correction moves the mean size no closer to the target than this, which keeps the forecast
   * nearly true.
   */
  private static final double MEAN_TOLERANCE = 0.1;

  /** One file in this many may be out of tolerance before a whole group is written again. */
  private static final int FILES_PER_OUTLIER = 100;

  private final Group group;
  private final Samples samples;
  private final KeySample sample;
  private final Layout layout;

  Cuts(Group group, Samples samples, KeySample sample) {
    this.group = group;
    this.samples = samples;
    this.sample = sample;
    layout = group.layout(sample);
  }

  public Layout layout() {
    return layout;
  }

  /**
   * Returns better cuts if the files came out at the wrong size and others would not. Planning
   * knows only what the rows took before, and they may now compress better or worse, or unequally
   * from cell to cell.
   *
   * @param fileBytes the size of each of the layout's files as written; 0 if it got no rows
   */
  public Optional<Cuts> corrected(long[] fileBytes) {
    if (group.isDivided()) {
      // A partition's size is what it is.
      return Optional.empty();
    }
    double target = (double) group.goal().targetFileBytes();
    long total = Arrays.stream(fileBytes).sum();
    double mean = (double) total / fileBytes.length;
    double wantedMean =
        Math.max(target * (1 - MEAN_TOLERANCE), Math.min(mean, target * (1 + MEAN_TOLERANCE)));
    Group resized = group.resized(Math.round(total * (target / wantedMean)));
    boolean uneven = outliers(fileBytes, mean, SIZE_TOLERANCE - MEAN_TOLERANCE) > 0;
    // Where a footer alone nears the target, more files would only be more footers.
    boolean hopeless =
        resized.shape().files() > group.shape().files()
            && group.rows() / resized.shape().files() < 2;
    if (outliers(fileBytes, target, SIZE_TOLERANCE) <= fileBytes.length / FILES_PER_OUTLIER
        || hopeless
        || (!uneven && resized.shape().files() == fileBytes.length)) {
      return Optional.empty();
    }
    return Optional.of(
        uneven
            ? new Cuts(resized, samples, weightedByBytes(fileBytes))
            : resized.cut(samples.reader(), samples.threads()));
  }

  private static long outliers(long[] fileBytes, double wanted, double tolerance) {
    return Arrays.stream(fileBytes)
        .filter(bytes -> Math.abs(bytes / wanted - 1) > tolerance)
        .count();
  }

  /** Draws the sample again so that each row stands for equal bytes rather than equal rows. */
  private KeySample weightedByBytes(long[] fileBytes) {
    int leavesPerFile = layout.shape().leaves() / fileBytes.length;
    int[] picks = new int[fileBytes.length];
    IntStream.range(0, sample.size())
        .forEach(row -> picks[layout.leafOfSampled(row) / leavesPerFile]++);
    double bytesPerPick = (double) Arrays.stream(fileBytes).sum() / (2 * sample.size());
    SplittableRandom random = new SplittableRandom(sample.size());
    IntStream.Builder drawn = IntStream.builder();
    for (int row = 0; row < sample.size(); row++) {
      int file = layout.leafOfSampled(row) / leavesPerFile;
      for (long copies =
              (long) (fileBytes[file] / bytesPerPick / picks[file] + random.nextDouble());
          copies > 0;
          copies--) {
        drawn.add(row);
      }
    }
    return samples.pick(sample, drawn.build().toArray());
  }
}
