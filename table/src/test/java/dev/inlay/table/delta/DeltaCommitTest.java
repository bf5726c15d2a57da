package dev.inlay.table.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.table.DataFile;
import dev.inlay.table.InlayException;
import dev.inlay.table.Table;
import dev.inlay.table.Transaction;
import dev.inlay.table.WrittenFile;
import dev.inlay.table.WrittenFile.ColumnSummary;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lost races, lost answers and dead runs, at the moment when a commit is created. */
class DeltaCommitTest {
  private static final String TABLE =
      """
      {"protocol":{"minReaderVersion":1,"minWriterVersion":7,"writerFeatures":["inCommitTimestamp","domainMetadata","rowTracking"]}}
      {"metaData":{"id":"t","format":{"provider":"parquet","options":{}},"partitionColumns":[],"configuration":{"delta.enableInCommitTimestamps":"true"},\
      "schemaString":"{\\"type\\":\\"struct\\",\\"fields\\":[{\\"name\\":\\"a\\",\\"type\\":\\"long\\",\\"nullable\\":true,\\"metadata\\":{}}]}"}}
      {"add":{"path":"old.parquet","partitionValues":{},"size":%d,"modificationTime":0,"dataChange":true}}
      """;
  private static final long FUTURE = 9_000_000_000_000L;

  @TempDir Path root;
  private Path output;

  private interface Create {
    boolean run(Home real, String location, byte[] content) throws IOException;
  }

  @BeforeEach
  void start() throws Exception {
    root = root.toRealPath();
    output = root.resolve("new.parquet");
    Path old = root.resolve("old.parquet");
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      statement.execute("COPY (FROM range(5) t(a)) TO '" + old + "'");
    }
    Files.createDirectory(root.resolve("_delta_log"));
    write(0, 1, TABLE.formatted(Files.size(old)));
  }

  private Path entry(int version) {
    return root.resolve(String.format(Locale.ROOT, "_delta_log/%020d.json", version));
  }

  private void write(int version, long timestamp, String actions) throws IOException {
    Files.writeString(
        entry(version),
        "{\"commitInfo\":{\"inCommitTimestamp\":" + timestamp + "}}\n" + actions,
        StandardOpenOption.CREATE_NEW);
  }

  /** Replaces the table's file by a copy, with {@code create} in place of the atomic create. */
  private List<Transaction.Lost> rewrite(Create create) throws IOException {
    Home real = new LocalHome(root, 1);
    Home home =
        (Home)
            Proxy.newProxyInstance(
                Home.class.getClassLoader(),
                new Class<?>[] {Home.class},
                (proxy, method, arguments) -> {
                  try {
                    return method.getName().equals("createIfAbsent")
                        ? create.run(real, (String) arguments[0], (byte[]) arguments[1])
                        : method.invoke(real, arguments);
                  } catch (InvocationTargetException e) {
                    throw e.getCause();
                  }
                });
    try (Table table = new DeltaTable(home, 1);
        Transaction transaction = table.begin(column -> true, Duration.ZERO)) {
      DataFile input = transaction.snapshot().files().get(0);
      Transaction.NewFile file = transaction.create("", "new.parquet");
      Files.copy(Path.of(input.path()), output);
      WrittenFile written =
          new WrittenFile(
              file,
              input.bytes(),
              input.rows(),
              table.footer(input).schema(),
              List.of(4L),
              List.of(new ColumnSummary(1, 5, 0, 0, null, null)));
      return transaction.commit(
          List.of(new Transaction.Replacement("", List.of(input), List.of(written))), List.of());
    }
  }

  private List<String> liveFilesAfterRecovery() {
    try (Table table = DeltaTable.open(root, 1);
        Transaction transaction = table.begin(column -> false, Duration.ZERO)) {
      return transaction.snapshot().files().stream().map(DataFile::name).toList();
    }
  }

  @Test
  void aLostRaceContinuesTheWinnersTimestampAndRowIds() throws IOException {
    String rival =
        "{\"domainMetadata\":{\"domain\":\"delta.rowTracking\",\"configuration\":\"{\\\"rowIdHighWaterMark\\\":99}\",\"removed\":false}}\n";
    List<Transaction.Lost> lost =
        rewrite(
            (real, location, content) -> {
              if (Files.notExists(entry(1))) {
                write(1, FUTURE, rival);
              }
              return real.createIfAbsent(location, content);
            });

    assertThat(lost).isEmpty();
    assertThat(Files.readString(entry(1))).endsWith(rival);
    assertThat(Files.readString(entry(2)))
        .startsWith("{\"commitInfo\":{\"inCommitTimestamp\":" + (FUTURE + 1))
        .contains("\"baseRowId\":100,\"defaultRowCommitVersion\":2", "rowIdHighWaterMark\\\":104");
    assertThat(liveFilesAfterRecovery()).containsExactly("new.parquet");
  }

  @Test
  void aRaceLostToADeleteOfTheInputCommitsNothing() throws IOException {
    List<Transaction.Lost> lost =
        rewrite(
            (real, location, content) -> {
              write(1, 2, "{\"remove\":{\"path\":\"old.parquet\",\"dataChange\":true}}\n");
              return real.createIfAbsent(location, content);
            });

    assertThat(lost).hasSize(1);
    assertThat(output).doesNotExist();
    assertThat(liveFilesAfterRecovery()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCommitThatReportsATimeOutOrCollidesWithItselfIsFound(boolean timeOut) throws IOException {
    List<Transaction.Lost> lost =
        rewrite(
            (real, location, content) -> {
              real.createIfAbsent(location, content);
              if (timeOut) {
                throw new IOException("timed out");
              }
              return real.createIfAbsent(location, content);
            });

    assertThat(lost).isEmpty();
    assertThat(entry(2)).doesNotExist();
    assertThat(liveFilesAfterRecovery()).containsExactly("new.parquet");
    assertThat(output).exists();
  }

  @ParameterizedTest
  @ValueSource(strings = {"never", "late", "late, and replaced since"})
  void afterAnUnknownOutcomeOnlyTheLogDecidesWhatIsDeleted(String lands) throws IOException {
    List<byte[]> sent = new ArrayList<>();
    assertThatThrownBy(
            () ->
                rewrite(
                    (real, location, content) -> {
                      sent.add(content);
                      throw new IOException("timed out");
                    }))
        .isInstanceOfSatisfying(
            InlayException.class,
            e -> assertThat(e.kind()).isEqualTo(InlayException.Kind.OUTCOME_UNKNOWN));
    assertThat(output).exists();
    if (!lands.equals("never")) {
      Files.write(entry(1), sent.get(0));
    }
    if (lands.endsWith("since")) {
      write(2, FUTURE, "{\"remove\":{\"path\":\"new.parquet\",\"dataChange\":true}}\n");
    }

    assertThat(liveFilesAfterRecovery().contains("old.parquet")).isEqualTo(lands.equals("never"));
    assertThat(Files.exists(output)).isNotEqualTo(lands.equals("never"));
  }

  @Test
  void aSecondRunIsKeptOut() throws IOException {
    rewrite(
        (real, location, content) -> {
          assertThatThrownBy(this::liveFilesAfterRecovery)
              .hasMessageContaining("Another Inlay run");
          return real.createIfAbsent(location, content);
        });
    assertThat(liveFilesAfterRecovery()).containsExactly("new.parquet");
  }
}
