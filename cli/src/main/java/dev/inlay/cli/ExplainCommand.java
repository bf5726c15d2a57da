package dev.inlay.cli;

import dev.inlay.cli.job.Progress;
import dev.inlay.cli.options.Arguments;
import dev.inlay.cli.options.Option;
import dev.inlay.cli.report.ExplainReport;
import dev.inlay.cli.report.TableHeading;
import dev.inlay.rewriter.column.Buffer;
import dev.inlay.rewriter.column.Codecs;
import dev.inlay.stats.explain.Explainer;
import dev.inlay.stats.explain.Explanation;
import dev.inlay.stats.workload.Query;
import dev.inlay.stats.workload.QueryLog;
import dev.inlay.stats.workload.Target;
import dev.inlay.stats.workload.Workload;
import dev.inlay.table.InlayException;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Table;
import dev.inlay.table.TableStatistics;
import dev.inlay.table.Tables;
import java.io.IOException;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import org.apache.parquet.format.CompressionCodec;

/** Shows what queries read after each stage of pushdown. */
final class ExplainCommand {
  /** Each one costs a pass over the footers' contents, and a screenful. */
  private static final int MAX_QUERIES = 20;

  private ExplainCommand() {}

  static Result run(Arguments arguments, Progress progress) {
    if (!arguments.has(Option.QUERY) && !arguments.has(Option.WORKLOAD)) {
      throw InlayException.refused(
          "Give the query to explain with --query SQL, or a file of them with --workload PATH.");
    }
    try (Table table = Tables.open(arguments.table(), arguments.access(), arguments.threads())) {
      arguments.selectBranch(table);
      progress.start("Reading queries", 0);
      QueryLog log = QueryLog.read(arguments.queries(), arguments.workloads(), arguments.threads());
      progress.start("Scanning", 0);
      Snapshot snapshot = table.scan(log::mentions);
      TableStatistics statistics = table.statistics(snapshot);
      Workload workload =
          log.bind(
              new Target(table.location(), statistics.columns(), arguments.queryTable()),
              Clock.systemUTC());
      if (workload.queries().isEmpty()) {
        throw InlayException.refused(
            ("There is no query on this table to explain. "
                        + String.join(" ", workload.sentences()))
                    .strip()
                + " Give a SELECT on it, or a bare filter.");
      }
      List<Query> heaviest =
          workload.queries().stream()
              .sorted(Comparator.comparingLong(Query::weight).reversed())
              .limit(MAX_QUERIES)
              .toList();
      progress.start("Reading footers and indexes", 0);
      List<Explanation> explanations =
          new Explainer(table, snapshot, statistics)
              .explain(heaviest, ExplainCommand::expand, arguments.threads());
      return Result.of(new ExplainReport(TableHeading.of(table), snapshot, workload, explanations));
    }
  }

  private static byte[] expand(CompressionCodec codec, byte[] compressed, int size)
      throws IOException {
    try (Codecs codecs = new Codecs()) {
      Buffer page = new Buffer();
      codecs.decompress(codec, compressed, 0, compressed.length, size, page);
      return page.data();
    }
  }
}
