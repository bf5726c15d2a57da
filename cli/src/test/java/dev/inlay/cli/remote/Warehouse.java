package dev.inlay.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.Folders;
import dev.inlay.cli.Ran;
import dev.inlay.table.s3.S3Store;
import dev.inlay.table.storage.StorageIO;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.types.Types;

/** A JDBC catalog named "lake" with the scattered table db.t, which Iceberg's library writes. */
public final class Warehouse implements AutoCloseable {
  static final TableIdentifier NAME = TableIdentifier.of("db", "t");
  static final Schema SCHEMA =
      new Schema(
          Types.NestedField.optional(1, "id", Types.LongType.get()),
          Types.NestedField.optional(2, "a", Types.IntegerType.get()),
          Types.NestedField.optional(3, "b", Types.IntegerType.get()));

  final JdbcCatalog catalog = new JdbcCatalog();
  final Table table;
  private final Path folder;
  private final String rows;

  static Warehouse local(Path folder) throws Exception {
    return new Warehouse(folder, "file://" + folder.resolve("warehouse"), Map.of());
  }

  public Warehouse(Path folder, String location, Map<String, String> settings) throws Exception {
    this.folder = folder;
    Map<String, String> properties =
        new HashMap<>(
            Map.of(
                "uri",
                "jdbc:sqlite:" + folder.resolve("catalog.db"),
                "warehouse",
                location,
                "io-impl",
                StorageIO.class.getName()));
    properties.putAll(settings);
    catalog.initialize("lake", properties);
    table = catalog.createTable(NAME, SCHEMA);
    Path source = Files.createTempDirectory(folder, "source");
    AppendFiles append = table.newAppend();
    try (var duck = java.sql.DriverManager.getConnection("jdbc:duckdb:");
        var statement = duck.createStatement()) {
      for (int number = 0; number < 4; number++) {
        Path file = source.resolve(number + ".parquet");
        statement.execute(
            "COPY (SELECT "
                + Folders.SCATTERED
                + " FROM range("
                + number
                + ", 40000, 4) t(i)) TO '"
                + file
                + "' (FIELD_IDS {id: 1, a: 2, b: 3})");
        String stored = table.locationProvider().newDataLocation(number + ".parquet");
        try (OutputStream out = table.io().newOutputFile(stored).create()) {
          Files.copy(file, out);
        }
        append.appendFile(
            DataFiles.builder(table.spec())
                .withPath(stored)
                .withFileSizeInBytes(Files.size(file))
                .withMetrics(
                    org.apache.iceberg.parquet.ParquetUtil.fileMetrics(
                        org.apache.iceberg.Files.localInput(file.toFile()),
                        MetricsConfig.getDefault()))
                .build());
      }
    }
    append.commit();
    rows = Folders.fingerprint(source);
  }

  public String sqliteUri() {
    return "sqlite:///" + folder.resolve("catalog.db");
  }

  /** The words of a command on db.t; "run" stands for a rewrite. */
  public static Object[] words(String command, Map<String, String> settings, Object... more) {
    List<Object> words =
        new ArrayList<>(
            command.equals("run")
                ? List.of("--columns", "a,b", "--target-file-size", "60kB")
                : List.of(command));
    words.addAll(
        more.length == 0 || !more[0].equals("--table")
            ? List.of("--table", "db.t", "--catalog", "lake")
            : List.of());
    settings.forEach((name, value) -> words.addAll(List.of("--conf", name + "=" + value)));
    words.addAll(List.of(more));
    return words.toArray();
  }

  static Ran run(String command, Map<String, String> settings, Object... more) {
    return Ran.run(words(command, settings, more));
  }

  /** A run, a second one that finds nothing to do, and an undo. */
  void assertRoundTrip(Map<String, String> settings, Object... more) throws IOException {
    Set<String> before = liveFiles();
    Ran ran = run("run", settings, more).exits(0);
    assertThat(ran.out() + ran.err()).doesNotContain(Server.SECRET).contains("undo");
    assertThat(liveFiles()).doesNotContainAnyElementsOf(before);
    assertWhole();
    assertThat(storedFiles()).hasSize(liveFiles().size() + before.size());
    assertThat(run("run", settings, more).exits(0).out()).contains("Nothing to do");
    run("undo", settings, more).exits(0);
    assertThat(liveFiles()).isEqualTo(before);
  }

  public Set<String> liveFiles() throws IOException {
    table.refresh();
    Set<String> files = new HashSet<>();
    try (var tasks = table.newScan().planFiles()) {
      tasks.forEach(task -> files.add(task.file().location()));
    }
    return files;
  }

  public List<String> storedFiles() throws IOException {
    String data = table.location() + "/data";
    if (data.startsWith("file://")) {
      return Folders.entries(Path.of(data.substring("file://".length())));
    }
    try (S3Store store = new S3Store(table.io().properties())) {
      return store.list(data).stream().map(S3Store.Item::location).toList();
    }
  }

  public void assertWhole() throws IOException {
    Path copy = Files.createTempDirectory(folder, "copy");
    for (String file : liveFiles()) {
      try (InputStream in = table.io().newInputFile(file).newStream()) {
        Files.copy(in, copy.resolve(UUID.randomUUID() + ".parquet"));
      }
    }
    assertThat(Folders.fingerprint(copy)).isEqualTo(rows);
  }

  @Override
  public void close() {
    catalog.close();
  }
}
