package dev.inlay.planner;

import dev.inlay.table.Column;
import dev.inlay.table.Value;
import dev.inlay.table.partition.PartitionField;
import dev.inlay.zorder.KeySample;
import dev.inlay.zorder.RankedKey;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntToLongFunction;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A sample divided as a partition transform would divide the table. */
record Partitioning(PartitionField field, List<Part> parts) {
  static final String NONE_CHOSEN =
      "The partitioning stays: --partition-by auto takes only an unpartitioned table, and only a field that makes no small files and costs queries little.";

  /** Each costs a trial of its own. */
  private static final int MAX_PARTS = 128;

  private static final int MAX_BUCKETS = 16;

  /** As in {@link Sizing#isSmall}. */
  private static final double LEAST_FILES = 0.75;

  private static final double SECONDS_PER_HOUR = 3600;
  private static final double SECONDS_PER_DAY = 86_400;
  private static final long MAX_DAYS = 100_000_000;

  /**
   * The sampled rows of one partition.
   *
   * @param reaching leaves out the queries that skip it by more than its bounds
   */
  record Part(List<Integer> rows, UnaryOperator<Lookups> reaching) {}

  /**
   * Identity, the finest unit of time and buckets, as far as each leaves every partition a file of
   * its own.
   */
  static List<Partitioning> of(
      Column column, int index, KeySample sample, int files, boolean equalities) {
    RankedKey key = sample.keys().get(index);
    double leastRows = LEAST_FILES * sample.size() / files;
    double unit = TimeColumns.secondsPerUnit(column);
    List<Partitioning> found = new ArrayList<>();
    if (unit > 0) {
      // The first and the last period are always partly filled.
      Stream.of(
              PartitionField.Kind.HOUR,
              PartitionField.Kind.DAY,
              PartitionField.Kind.MONTH,
              PartitionField.Kind.YEAR)
          .filter(period -> unit < SECONDS_PER_HOUR || period != PartitionField.Kind.HOUR)
          .map(
              period ->
                  by(
                      new PartitionField(column, period, 0),
                      sample,
                      key,
                      rank -> period(period, key.number(rank) * unit),
                      part -> UnaryOperator.identity()))
          .filter(partitioning -> partitioning.parts.size() > 2 && partitioning.fills(leastRows, 1))
          .findFirst()
          .ifPresent(found::add);
    } else if (!column.type().order().isFloating() && key.distinctValues() <= MAX_PARTS) {
      Stream.of(
              by(
                  new PartitionField(column, PartitionField.Kind.IDENTITY, 0),
                  sample,
                  key,
                  rank -> rank,
                  part -> UnaryOperator.identity()))
          .filter(partitioning -> partitioning.fills(leastRows, 0))
          .forEach(found::add);
    }
    int buckets = Math.min(MAX_BUCKETS, Integer.highestOneBit(files / 2));
    if (equalities
        && found.isEmpty()
        && unit == 0
        && buckets > 1
        && !column.type().order().isFloating()) {
      KeyScale scale = new KeyScale(key);
      Stream.of(
              by(
                  new PartitionField(column, PartitionField.Kind.BUCKET, buckets),
                  sample,
                  key,
                  rank -> bucket(scale.value(rank), buckets),
                  part -> lookups -> inBucket(lookups, index, buckets, part)))
          .filter(partitioning -> partitioning.fills(leastRows, 0))
          .forEach(found::add);
    }
    return found;
  }

  /** Nulls are a partition of their own, after the others. */
  private static Partitioning by(
      PartitionField field,
      KeySample sample,
      RankedKey key,
      IntToLongFunction partOfRank,
      LongFunction<UnaryOperator<Lookups>> reaching) {
    Map<Long, Part> parts = new TreeMap<>();
    for (int row = 0; row < sample.size() && parts.size() <= MAX_PARTS; row++) {
      long part =
          key.rank(row) == RankedKey.NULL_RANK
              ? Long.MAX_VALUE
              : partOfRank.applyAsLong(key.rank(row));
      parts
          .computeIfAbsent(part, unused -> new Part(new ArrayList<>(), reaching.apply(part)))
          .rows
          .add(row);
    }
    return new Partitioning(field, List.copyOf(parts.values()));
  }

  private boolean fills(double leastRows, int exemptEnds) {
    return parts.size() > 1
        && parts.size() <= MAX_PARTS
        && parts.subList(exemptEnds, parts.size() - exemptEnds).stream()
            .allMatch(part -> part.rows.size() >= leastRows);
  }

  private static long period(PartitionField.Kind period, double seconds) {
    LocalDate date =
        LocalDate.ofEpochDay(
            (long) Math.max(-MAX_DAYS, Math.min(MAX_DAYS, Math.floor(seconds / SECONDS_PER_DAY))));
    return switch (period) {
      case HOUR -> (long) Math.floor(seconds / SECONDS_PER_HOUR);
      case DAY -> date.toEpochDay();
      case MONTH -> date.getYear() * 12L + date.getMonthValue();
      default -> date.getYear();
    };
  }

  /** Any even hash skips as much as the format's own. */
  private static long bucket(Value value, int buckets) {
    return ((value.hashCode() * 0x9E3779B97F4A7C15L) >>> Integer.SIZE) % buckets;
  }

  private static Lookups inBucket(Lookups lookups, int column, int buckets, long bucket) {
    Predicate<Lookup.Term> elsewhere =
        term ->
            term.column() == column
                && term.constraint().isEquality()
                && !term.constraint().nulls()
                && term.constraint().intervals().stream()
                    .allMatch(
                        point -> point.low() != null && bucket(point.low(), buckets) != bucket);
    return new Lookups(
        lookups.all().stream()
            .map(
                lookup ->
                    lookup.with(
                        lookup.alternatives().stream()
                            .filter(terms -> terms.stream().noneMatch(elsewhere))
                            .toList()))
            .toList());
  }
}
