package dev.inlay.stats.explain;

import dev.inlay.stats.workload.FilePruner;
import dev.inlay.stats.workload.Filter;
import dev.inlay.stats.workload.Match;
import dev.inlay.stats.workload.Query;
import dev.inlay.table.Bounds;
import dev.inlay.table.Column;
import dev.inlay.table.ColumnStatistics;
import dev.inlay.table.ColumnStatistics.Presence;
import dev.inlay.table.DataFile;
import dev.inlay.table.InlayException;
import dev.inlay.table.ParquetFooter;
import dev.inlay.table.Table;
import java.io.IOException;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.io.SeekableInputStream;

/**
 * What one query reads of one file.
 *
 * @param left lacks the stages that rule the file out
 * @param unbounded the filter's columns for which the file has no bounds
 * @param uncountedNaN whether rows were skipped although a NaN among them would match in Spark
 */
record FileTrace(
    Map<Stage, Amount> left, Match verdict, Set<Column> unbounded, boolean uncountedNaN) {
  /** Opens the file once for all the queries, and holds one row group's structures at a time. */
  static List<FileTrace> of(
      Table table,
      FilePruner pruner,
      DataFile file,
      List<Query> queries,
      Decompressor decompressor) {
    List<Builder> builders =
        queries.stream().map(query -> new Builder(query, pruner, file)).toList();
    ParquetFooter footer;
    try {
      footer = table.footer(file);
    } catch (InlayException e) {
      if (e.kind() != InlayException.Kind.REFUSED) {
        throw e;
      }
      // Such a file cannot be rewritten, but engines read it, and here it counts as one piece.
      builders.forEach(Builder::addUnopened);
      return builders.stream().map(Builder::build).toList();
    }
    try (SeekableInputStream in = table.open(file).newStream()) {
      for (RowGroup group : footer.rowGroups()) {
        GroupTrace trace =
            new GroupTrace(
                in, footer, group, comparison -> pruner.match(comparison, file), decompressor);
        for (Builder builder : builders) {
          builder.add(trace);
        }
      }
    } catch (InlayException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw InlayException.unreadable(
          file.path(), "a dictionary, index or page header is damaged (" + e.getMessage() + ")", e);
    }
    return builders.stream().map(Builder::build).toList();
  }

  private static final class Builder {
    private final Query query;
    private final FilePruner pruner;
    private final DataFile file;
    private final Match planned;
    private final Map<Stage, Amount> left = new EnumMap<>(Stage.class);
    private final Set<Match> groups = EnumSet.noneOf(Match.class);
    private final Set<Column> unbounded = new HashSet<>();
    private Amount whole = Amount.NONE;
    private boolean uncountedNaN;

    Builder(Query query, FilePruner pruner, DataFile file) {
      this.query = query;
      this.pruner = pruner;
      this.file = file;
      this.planned = pruner.match(query.filter(), file);
    }

    void add(GroupTrace group) throws IOException {
      whole = whole.plus(group.whole());
      Match match = planned.refine(group.byFooter(query.filter()));
      groups.add(match);
      for (Filter.Comparison comparison : query.filter().comparisons()) {
        Column column = comparison.column();
        ColumnStatistics known = group.statistics(column);
        if (known.bounds() == Bounds.Rangeless.UNKNOWN
            && pruner.statistics().file(file, column).bounds() == Bounds.Rangeless.UNKNOWN) {
          unbounded.add(column);
        }
        uncountedNaN |=
            match == Match.CANNOT
                && column.type().order().isFloating()
                && comparison.possible().nan()
                && known.nans() == Presence.UNKNOWN
                && comparison.match(known) == Match.CANNOT;
      }
      if (match != Match.CANNOT) {
        left.merge(Stage.FOOTER, group.whole(), Amount::plus);
        group.descend(query, left);
      }
    }

    void addUnopened() {
      whole = Amount.ofGroup(0, file.rows(), file.bytes());
      groups.add(planned);
      if (planned != Match.CANNOT) {
        EnumSet.range(Stage.FOOTER, Stage.PROJECTION).forEach(stage -> left.put(stage, whole));
      }
    }

    FileTrace build() {
      Amount all = new Amount(0, 0, whole.rowGroups(), whole.pages(), file.rows(), file.bytes());
      left.put(Stage.TABLE, all);
      if (pruner.byPartition(query.filter(), file) != Match.CANNOT) {
        left.put(Stage.PARTITION, all);
      }
      if (planned != Match.CANNOT) {
        left.put(Stage.MANIFEST, all);
      }
      Match byFooter =
          groups.size() > 1 ? Match.MAY : groups.stream().findFirst().orElse(Match.CANNOT);
      return new FileTrace(
          left, pruner.statistics().hasManifests() ? planned : byFooter, unbounded, uncountedNaN);
    }
  }
}
