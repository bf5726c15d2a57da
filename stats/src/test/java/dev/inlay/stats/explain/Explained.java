package dev.inlay.stats.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.stats.workload.Match;
import dev.inlay.stats.workload.Query;
import dev.inlay.stats.workload.QueryLog;
import dev.inlay.stats.workload.Target;
import dev.inlay.table.DataFile;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Table;
import dev.inlay.table.TableStatistics;
import dev.inlay.table.Tables;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** An open table of uncompressed files, on which to explain queries. */
record Explained(Table table, Snapshot snapshot, TableStatistics statistics) {
  static Explained open(Path path) {
    Table table = Tables.open(path.toString(), 2);
    Snapshot snapshot = table.scan(column -> true);
    return new Explained(table, snapshot, table.statistics(snapshot));
  }

  Query bind(String sql) {
    return QueryLog.read(List.of(sql), List.of(), 1)
        .bind(new Target(table.location(), statistics.columns()), Clock.systemUTC())
        .queries()
        .get(0);
  }

  Explanation explain(String sql) {
    return explain(List.of(bind(sql)), snapshot.files()).get(0);
  }

  List<Explanation> explain(List<Query> queries, List<DataFile> files) {
    Snapshot part =
        new Snapshot(
            snapshot.columns(),
            snapshot.boundedColumns(),
            snapshot.partitionColumns(),
            files,
            List.of(),
            List.of());
    return new Explainer(table, part, statistics).explain(queries, (codec, page, size) -> page, 1);
  }

  /**
   * Checks each file against DuckDB's table {@code t}, whose column {@code f} holds the file's
   * number, and returns how often each verdict was given.
   */
  Map<Match, Integer> checkAgainst(
      Connection duck, List<String> filters, Function<DataFile, String> number)
      throws SQLException {
    List<Query> queries = filters.stream().map(this::bind).toList();
    List<Map<String, String>> matching = new ArrayList<>();
    for (int at = 0; at < filters.size(); at++) {
      assertThat(queries.get(at).filter().opaqueParts()).as(filters.get(at)).isEmpty();
      matching.add(
          pairs(duck, "select f, count(*) filter (" + filters.get(at) + ") from t group by f"));
    }
    Map<Match, Integer> verdicts = new EnumMap<>(Match.class);
    for (DataFile file : snapshot.files()) {
      List<Explanation> explanations = explain(queries, List.of(file));
      for (int at = 0; at < filters.size(); at++) {
        Explanation explanation = explanations.get(at);
        long rows = Long.parseLong(matching.get(at).get(number.apply(file)));
        String where = filters.get(at) + " on " + file.path();
        assertThat(explanation.after(Stage.PAGE_INDEX).rows())
            .as(where)
            .isGreaterThanOrEqualTo(rows);
        Match verdict = explanation.verdicts().get(0);
        if (verdict != Match.MAY) {
          assertThat(rows).as(where).isEqualTo(verdict == Match.MUST ? file.rows() : 0);
        }
        verdicts.merge(verdict, 1, Integer::sum);
      }
    }
    return verdicts;
  }

  static Map<String, String> pairs(Connection duck, String sql) throws SQLException {
    Map<String, String> pairs = new HashMap<>();
    try (Statement statement = duck.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        pairs.put(rows.getString(1), rows.getString(2));
      }
    }
    return pairs;
  }

  static void run(Connection duck, String sql) throws SQLException {
    try (Statement statement = duck.createStatement()) {
      statement.execute(sql);
    }
  }
}
