package dev.inlay.cli.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.planner.Limits;
import dev.inlay.table.Table;
import dev.inlay.table.Tables;
import dev.inlay.zorder.Strategy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A folder that DuckDB writes and judges, and that the job optimizes. */
final class DuckTable implements AutoCloseable {
  static final Progress SILENT =
      new Progress() {
        @Override
        public void start(String step, long totalWork) {}

        @Override
        public void advance(long work) {}
      };

  final Path root;
  private final Connection db;
  private final String all;
  private Machine machine;
  private long rows;

  DuckTable(Path directory) throws IOException, SQLException {
    root = Files.createDirectory(directory.resolve("table"));
    machine = new Machine(2, 1 << 30, directory, Long.MAX_VALUE, Limits.GROUP_BYTES);
    all = "read_parquet('" + root + "/**/*.parquet', filename = true, union_by_name = true)";
    db = DriverManager.getConnection("jdbc:duckdb:");
    execute(
        "set autoinstall_known_extensions = false; create macro u(i, k) as (hash(hash(i * 64 + k)) >> 11) / 9007199254740992");
  }

  void limit(long heapBytes, long tempBytes, long groupBytes) {
    machine = new Machine(2, heapBytes, machine.tempDirectory(), tempBytes, groupBytes);
  }

  /**
   * Adds files to a directory of the table. The columns are expressions in the row number i; u(i,
   * k) is its k-th random number.
   */
  void append(String directory, int files, int rowsPerFile, String columns)
      throws IOException, SQLException {
    Path target = Files.createDirectories(root.resolve(directory));
    for (int file = 0; file < files; file++, rows += rowsPerFile) {
      execute(
          "copy (select %s from range(%d, %d) t(i)) to '%s/part-%09d.parquet' (compression zstd)"
              .formatted(columns, rows, rows + rowsPerFile, target, rows));
    }
  }

  Outcome run(String keys, long targetBytes, Strategy strategy, boolean dryRun) {
    return run(
        new Request(
            List.of(keys.split(",")),
            null,
            strategy,
            targetBytes,
            dryRun,
            false,
            false,
            null,
            Duration.ZERO,
            Reach.ALL,
            null));
  }

  Outcome run(Request request) {
    return run(request, SILENT, Deadline.NONE);
  }

  Outcome run(Request request, Progress progress, Deadline deadline) {
    try (Table table = Tables.open(root.toString(), 2)) {
      return new OptimizeJob(table, request, machine, progress, deadline).run();
    }
  }

  Outcome optimize(String keys, long targetBytes) throws SQLException {
    String before = fingerprint();
    Outcome outcome = run(keys, targetBytes, Strategy.ZORDER, false);
    assertThat(fingerprint()).isEqualTo(before);
    return outcome;
  }

  List<Long> fileSizes() throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return files.filter(Files::isRegularFile).map(file -> file.toFile().length()).toList();
    }
  }

  long bytes() throws IOException {
    return fileSizes().stream().mapToLong(size -> size).sum();
  }

  /**
   * The share of rows in files whose true range meets a range of 0.1% of a key's values, over all
   * such ranges and keys.
   */
  double shareRead(String keys) throws SQLException {
    double sum = 0;
    for (String key : keys.split(",", -1)) {
      sum +=
          Double.parseDouble(
              query(
                  """
          with ranked as (select KEY k, (row_number() over (order by KEY) - .5) * 1001 / count(*) over () p
                          from TABLE where KEY is not null),
               marks as (select floor(p) x, min(k) k from ranked where p % 1 >= .5 group by x),
               q as (select a.k low, b.k high from marks a join marks b on b.x = a.x + 1),
               f as (select count(*) n, min(KEY) least, max(KEY) most from TABLE group by filename)
          select sum(n) / 1000 / (select sum(n) from f) from q, f where least <= high and low <= most
          """
                      .replace("KEY", key)
                      .replace("TABLE", all)));
    }
    return sum / keys.split(",").length;
  }

  /** Columns are taken by name, since their order follows whichever file is listed first. */
  String fingerprint() throws SQLException {
    String columns =
        query(
            "select string_agg(column_name, ', ' order by column_name) from (describe select * exclude (filename) from "
                + all
                + ")");
    return query(
        "select count(*) || ' ' || sum(hash(t)) from (select " + columns + " from " + all + ") t");
  }

  /**
   * The mean share of the rows in files whose true ranges meet a query's, which are lows and highs
   * on a, b and c.
   */
  double shareRead(List<double[]> queries) throws SQLException {
    String values =
        queries.stream()
            .map(query -> Arrays.toString(query).replace('[', '(').replace(']', ')'))
            .collect(Collectors.joining(", "));
    return Double.parseDouble(
        query(
            """
     with q(a0, a1, b0, b1, c0, c1) as (values %s),
          f as (select count(*) n, min(a) a0, max(a) a1, min(b) b0, max(b) b1, min(c) c0, max(c) c1 from %s group by filename)
     select sum(n) / (select count(*) from q) / (select sum(n) from f) from q, f
     where f.a0 <= q.a1 and q.a0 <= f.a1 and f.b0 <= q.b1 and q.b0 <= f.b1 and f.c0 <= q.c1 and q.c0 <= f.c1
     """
                .formatted(values, all)));
  }

  String query(String sql) throws SQLException {
    try (Statement statement = db.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      result.next();
      return result.getString(1);
    }
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = db.createStatement()) {
      statement.execute(sql);
    }
  }

  @Override
  public void close() throws SQLException {
    db.close();
  }
}
