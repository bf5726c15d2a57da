package dev.inlay.planner;

import dev.inlay.planner.Selection.Candidate;
import dev.inlay.table.Column;
import dev.inlay.zorder.KeySample;
import dev.inlay.zorder.Layout;
import dev.inlay.zorder.Shape;
import dev.inlay.zorder.Strategy;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Lays a sample out in different ways, fitted to half of the queries, and judges each by the other
 * half. Of a partitioned table it tries the families that are read most, and takes the rest to gain
 * alike.
 */
final class Trials {
  private static final int MAX_FAMILIES = 4;
  private static final int MAX_FILES = 256;
  private static final int SAMPLED_PER_FILE = 150;
  private static final int MIN_SAMPLE = 4000;
  private static final int MAX_QUERIES = 2000;

  /** With fewer queries, each says too much to be left out of the fit. */
  private static final int MIN_HELD_OUT = 100;

  /** Stands for the row groups and pages of a family that fits in one file. */
  private static final int PARTS_OF_ONE_FILE = 16;

  private record Subject(List<FileFacts> family, KeySample sample, int files, int parts) {}

  private final Sizing sizing;
  private final Forecaster forecaster;
  private final Samples samples;
  private final Queries queries;
  private final List<FileFacts> files;
  private final int filesAfter;
  private final Lookups.Halves halves;
  private final List<Subject> subjects;
  private final double shareNow;
  private final double subjectRowsNow;

  Trials(
      List<List<FileFacts>> families,
      Sizing sizing,
      Forecaster forecaster,
      Samples samples,
      Queries queries) {
    this.sizing = sizing;
    this.forecaster = forecaster;
    this.samples = samples;
    this.queries = queries;
    files = families.stream().flatMap(List::stream).toList();
    filesAfter = families.stream().mapToInt(this::fileCount).sum();
    Lookups lookups = queries.upcoming().atMost(MAX_QUERIES);
    halves = holdsOut() ? lookups.halves() : new Lookups.Halves(lookups, lookups);
    double[] reads =
        families.stream()
            .mapToDouble(family -> halves.heldOut().rowsRead(FileFacts.boxes(family)))
            .toArray();
    List<Integer> mostRead =
        IntStream.range(0, reads.length)
            .filter(family -> reads[family] > 0)
            .boxed()
            .sorted(Comparator.comparingDouble(family -> -reads[family]))
            .limit(MAX_FAMILIES)
            .toList();
    subjects =
        mostRead.stream()
            .map(family -> subject(families.get(family)))
            .filter(subject -> subject.sample.size() > 0)
            .toList();
    shareNow = Arrays.stream(reads).sum() / Math.max(1, FileFacts.rows(files));
    subjectRowsNow =
        subjects.stream()
            .mapToDouble(subject -> halves.heldOut().rowsRead(FileFacts.boxes(subject.family)))
            .sum();
  }

  private int fileCount(List<FileFacts> family) {
    return sizing.shape(family, FileFacts.dataBytes(family)).files();
  }

  private Subject subject(List<FileFacts> family) {
    int count = fileCount(family);
    int parts = filesAfter == 1 || count == 1 ? PARTS_OF_ONE_FILE : Math.min(MAX_FILES, count);
    int wanted = Math.max(MIN_SAMPLE, SAMPLED_PER_FILE * parts);
    KeySample sample = forecaster.tableSample().of(family, wanted);
    return new Subject(
        family,
        sample.size() <= 1.5 * wanted
            ? sample
            : samples.pick(
                sample,
                IntStream.range(0, wanted)
                    .map(row -> (int) ((long) row * sample.size() / wanted))
                    .toArray()),
        count,
        parts);
  }

  Queries queries() {
    return queries;
  }

  int threads() {
    return sizing.limits().threads();
  }

  boolean holdsOut() {
    return queries.upcoming().all().size() >= MIN_HELD_OUT;
  }

  /** Whether the figures are those of whole files, and not of parts that stand in for them. */
  boolean speaksOfFiles() {
    return subjects.stream().allMatch(subject -> subject.files > 1);
  }

  /** Whether a trial has fewer files than the table will, and so skips less. */
  boolean understates() {
    return subjects.stream().anyMatch(subject -> subject.files > subject.parts);
  }

  Candidate asIs() {
    return new Candidate(List.of(), Strategy.ZORDER, "", 1 - shareNow, 0, files.size(), false);
  }

  Candidate of(List<Column> keys, Strategy strategy) {
    Usage usage = queries.usage(halves.fitted(), keys);
    double rows = 0;
    for (Subject subject : subjects) {
      rows +=
          halves
              .heldOut()
              .rowsRead(layOut(subject, subject.sample, subject.parts, keys, strategy, usage));
    }
    return candidate(keys, strategy, "", rows, filesAfter);
  }

  /** The ways to partition by a column that make no small files. A partitioned table gets none. */
  List<Partitioning> partitionings(int column) {
    if (subjects.size() != 1
        || !speaksOfFiles()
        || files.stream().anyMatch(file -> !file.file().partition().isEmpty())) {
      return List.of();
    }
    Subject all = subjects.get(0);
    return Partitioning.of(
        queries.columns().get(column),
        column,
        all.sample,
        all.files,
        !queries.equalities(column).all().isEmpty());
  }

  Candidate of(List<Column> keys, Partitioning partitioning) {
    Subject all = subjects.get(0);
    Usage usage = queries.usage(halves.fitted(), keys);
    double rows = 0;
    int fileCount = 0;
    for (Partitioning.Part part : partitioning.parts()) {
      KeySample sample =
          samples.pick(all.sample, part.rows().stream().mapToInt(row -> row).toArray());
      double share = (double) sample.size() / all.sample.size();
      fileCount += (int) Math.max(1, Math.round(share * all.files));
      rows +=
          part.reaching()
              .apply(halves.heldOut())
              .weightedRows(
                  layOut(
                      all,
                      sample,
                      (int) Math.max(1, Math.round(share * all.parts)),
                      keys,
                      Strategy.ZORDER,
                      usage));
    }
    return candidate(
        keys,
        Strategy.ZORDER,
        partitioning.field().toString(),
        rows / halves.heldOut().weight(),
        fileCount);
  }

  private List<Box> layOut(
      Subject subject,
      KeySample sample,
      int parts,
      List<Column> keys,
      Strategy strategy,
      Usage usage) {
    KeySample ofKeys = forecaster.ofKeys(sample, keys);
    Layout layout =
        strategy.layout(ofKeys, new Shape(parts, 1, 1), usage.demand(subject.family, ofKeys));
    return forecaster.files(
        sample,
        layout,
        (double) FileFacts.rows(subject.family) / subject.sample.size(),
        file -> subject.family.get(0).box().partition());
  }

  private Candidate candidate(
      List<Column> keys,
      Strategy strategy,
      String partitioning,
      double subjectRows,
      int fileCount) {
    double share =
        subjectRowsNow == 0 ? shareNow : Math.min(1, shareNow * subjectRows / subjectRowsNow);
    return new Candidate(
        keys,
        strategy,
        partitioning,
        1 - share,
        files.stream().mapToLong(file -> file.file().bytes()).sum(),
        fileCount,
        false);
  }
}
