package dev.inlay.cli.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.inlay.planner.Plan;
import dev.inlay.planner.Selection;
import dev.inlay.stats.workload.QueryLog;
import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Layouts that follow a workload. */
class ChoosingTest {
  /**
   * {@code late} follows {@code a}, {@code kind} has four values, and {@code flag} is nearly
   * constant.
   */
  private static final String COLUMNS =
      """
      u(i, 1) a, u(i, 2) b, u(i, 3) c, u(i, 1) + u(i, 4) / 100 late, floor(u(i, 5) * 4)::int kind, (u(i, 6) < .02)::int flag,
      date '2020-01-01' + floor(u(i, 7) * 1461)::int ordered, (u(i, 8) * 1e9)::int id, case when u(i, 9) > .1 then u(i, 10) end score""";

  private final SplittableRandom random = new SplittableRandom(1);
  private Path directory;
  private DuckTable table;
  private long target;

  @BeforeEach
  void create(@TempDir Path temporary) throws IOException, SQLException {
    directory = temporary;
    table = new DuckTable(directory);
    table.append("", 4, 10_000, COLUMNS);
    target = table.bytes() / 40;
  }

  @AfterEach
  void close() throws SQLException {
    table.close();
  }

  @Test
  void unseenQueriesGainAndTheForecastComesTrue() throws Exception {
    List<double[]> seen = Stream.generate(this::skewedQuery).limit(300).toList();
    List<double[]> unseen = Stream.generate(this::skewedQuery).limit(600).toList();
    QuerySource workload =
        workload(
            seen.stream()
                .map(
                    query ->
                        "a between %s and %s and b between %s and %s and c between %s and %s"
                            .formatted(Arrays.stream(query).boxed().toArray())
                            .replaceAll("\\w between 0.0 and 1.0", "true")));
    table.optimize("a,b,c", target);
    double even = table.shareRead(unseen);
    String rows = table.fingerprint();

    Outcome outcome = run("a,b,c", workload, false);

    double measured = table.shareRead(seen);
    assertThat(1 - outcome.plan().expected().overall().byFile()).isCloseTo(measured, within(0.02));
    assertThat(1 - outcome.after().overall().byFile()).isCloseTo(measured, within(0.001));
    assertThat(table.shareRead(unseen)).isLessThan(even / 1.4).isLessThan(measured * 1.15);
    assertThat(table.fingerprint()).isEqualTo(rows);
    assertThat(run("a,b,c", workload, false).status()).isEqualTo(Outcome.Status.NOTHING_TO_DO);
    assertThat(run("", workload, false).status()).isEqualTo(Outcome.Status.NOTHING_TO_DO);
    table.append("", 1, 2000, COLUMNS);
    List<String> replaced =
        run("", null, false).plan().groups().stream()
            .flatMap(group -> group.files().stream())
            .map(DataFile::name)
            .toList();
    assertThat(replaced)
        .as("without the workload, the fitted files stay")
        .isNotEmpty()
        .allMatch(
            name ->
                name.startsWith("part-")
                    || outcome.before().files().stream()
                        .anyMatch(file -> file.name().equals(name)));
  }

  /** Mostly on the greatest values of a, alone or with b, and seldom on c. */
  private double[] skewedQuery() {
    double[] query = {0, 1, 0, 1, 0, 1};
    int kind = random.nextInt(10);
    if (kind < 8) {
      query[0] = Math.max(0, 0.99 - random.nextExponential() / 10);
      query[1] = kind < 5 ? query[0] + 0.001 : 1;
    }
    if (kind >= 5) {
      int at = kind < 9 ? 2 : 4;
      query[at] = random.nextDouble();
      query[at + 1] = query[at] + 0.001;
    }
    return query;
  }

  /**
   * Each entry is a filter and how many queries have it; # is a random share and @ a random kind.
   */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "a between # and # + .001:150|late between # and # + .001:100|b between # and # + .001:100|c > # / 1000:200",
        "kind = @:150|flag = 0:200|b between # and # + .001:100|c between # and # + .001:3",
        "kind = @ and a between # and # + .1:200|b < # / 50 or c < # / 50:100|flag = 1:30"
      })
  void theChosenKeysComeCloseToAnExhaustiveSearch(String recipe) {
    List<String> filters = new ArrayList<>();
    for (String entry : recipe.split("\\|", -1)) {
      String[] parts = entry.split(":", -1);
      for (int copy = Integer.parseInt(parts[1]); copy > 0; copy--) {
        filters.add(
            computed(parts[0], random.nextDouble())
                .replace("@", Integer.toString(random.nextInt(4))));
      }
    }
    QuerySource workload = workload(filters.stream());
    List<String> columns =
        Stream.of("a", "b", "c", "late", "kind", "flag")
            .filter(name -> recipe.matches(".*\\b" + name + "\\b.*"))
            .toList();

    Plan chosen = run("", workload, true).plan();

    double best =
        IntStream.range(1, 1 << columns.size())
            .mapToObj(
                subset ->
                    IntStream.range(0, columns.size())
                        .filter(at -> (subset >> at & 1) != 0)
                        .mapToObj(columns::get)
                        .collect(Collectors.joining(",")))
            .mapToDouble(keys -> shareRead(run(keys, workload, true).plan()))
            .min()
            .orElseThrow();
    assertThat(shareRead(chosen)).isLessThan(1.05 * best);
  }

  private static String computed(String filter, double share) {
    return filter
        .replace("# + .001", "" + (share + 0.001))
        .replace("# + .1", "" + (share + 0.1))
        .replace("# / 1000", "" + share / 1000)
        .replace("# / 50", "" + share / 50)
        .replace("#", "" + share);
  }

  @Test
  void anImpliedKeyAndADecoyAreDroppedWithTheReason() {
    Plan plan =
        run("", workload(Stream.of("a = ?", "a = ?", "late = ?", "b = ?", "c > 0")), true).plan();

    assertThat(keys(plan)).containsExactly("a", "b");
    assertThat(plan.selection().reasons())
        .anyMatch(reason -> reason.startsWith("late is not a key: a implies it"))
        .anyMatch(reason -> reason.startsWith("c is not a key"));
    assertThat(plan.notes()).anyMatch(note -> note.contains("masked literals"));
  }

  @Test
  void onlyPartitionsThatFillFilesAreProposed() {
    // A month and the rows with the flag would each fill less than a file.
    target = target * 3 / 2;
    Plan plan =
        run("", workload(Stream.of("ordered = ?", "ordered = ?", "kind = ?", "flag = ?")), true)
            .plan();
    assertThat(partitionings(plan)).containsExactlyInAnyOrder("year(ordered)", "kind");

    assertThat(partitionings(run("", workload(Stream.of("id = ?")), true).plan()))
        .containsExactly("bucket(8, id)");
  }

  @Test
  void aRareLookupOnAScatteredColumnGetsABloomFilterRecommended() {
    Plan plan = run("a", workload(Stream.of("a > ?", "id = ?", "kind = ?")), true).plan();

    assertThat(plan.notes())
        .filteredOn(note -> note.contains("bloom"))
        .singleElement()
        .asString()
        .contains("column.id=true");
  }

  @Test
  void nullsThatAreAskedForGetFilesOfTheirOwn() {
    Outcome outcome = run("", workload(Stream.of("score is null")), false);

    assertThat(outcome.after().overall().byFile())
        .isGreaterThan(0.86)
        .isCloseTo(outcome.plan().expected().overall().byFile(), within(0.03));
  }

  @Test
  void theLastWeekOfAnOldLogMovesToTheEndOfTheData() throws Exception {
    Path log = directory.resolve("history.jsonl");
    Files.write(
        log,
        IntStream.range(0, 60)
            .mapToObj(day -> LocalDate.of(2021, 3, 1).plusDays(day))
            .map(
                day ->
                    "{\"start_time\": \"%sT12:00:00Z\", \"query\": \"select * from t where ordered >= date '%s' and ordered < date '%s'\"}"
                        .formatted(day, day.minusDays(7), day))
            .toList());
    QuerySource workload =
        new QuerySource(QueryLog.read(Collections.nCopies(60, "b = ?"), List.of(log), 1), "t");

    run("ordered,b", workload, false);

    String read =
        "select sum(n) from (select count(*) n, min(ordered) low, max(ordered) high from read_parquet('"
            + table.root
            + "/*.parquet', filename = true) group by filename) where date '%s' between low and high";
    assertThat(3 * Long.parseLong(table.query(read.formatted("2023-12-28"))))
        .isLessThan(Long.parseLong(table.query(read.formatted("2021-04-01"))));
  }

  @Test
  void skippedPartitionsCountInTheSkipRatio() throws Exception {
    try (DuckTable partitioned = new DuckTable(Files.createDirectory(directory.resolve("other")))) {
      for (int partition = 0; partition < 4; partition++) {
        partitioned.append("p=" + partition, 2, 5000, COLUMNS);
      }

      Outcome outcome = partitioned.run(request("", workload(Stream.of("p = 1 and a = ?")), false));

      assertThat(outcome.plan().before().overall().byFile()).isCloseTo(0.75, within(0.001));
      assertThat(outcome.after().overall().byFile())
          .isGreaterThan(0.96)
          .isCloseTo(outcome.plan().expected().overall().byFile(), within(0.01));
      assertThat(outcome.filesRewritten())
          .as("later queries will name other partitions")
          .isEqualTo(8);
    }
  }

  private static QuerySource workload(Stream<String> filters) {
    return new QuerySource(
        QueryLog.read(
            filters.map(filter -> "select * from t where " + filter).toList(), List.of(), 2),
        "t");
  }

  private Outcome run(String keys, QuerySource workload, boolean dryRun) {
    return table.run(request(keys, workload, dryRun));
  }

  private Request request(String keys, QuerySource workload, boolean dryRun) {
    return new Request(
        keys.isEmpty() ? List.of() : List.of(keys.split(",")),
        workload,
        null,
        target,
        dryRun,
        false,
        false,
        null,
        Duration.ZERO,
        Reach.ALL,
        null);
  }

  private static double shareRead(Plan plan) {
    return 1 - plan.expected().overall().byFile();
  }

  private static List<String> keys(Plan plan) {
    return plan.goal().keys().stream().map(Column::name).toList();
  }

  private static List<String> partitionings(Plan plan) {
    return plan.selection().candidates().stream()
        .map(Selection.Candidate::partitioning)
        .filter(name -> !name.isEmpty())
        .toList();
  }
}
