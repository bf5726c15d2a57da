package dev.inlay.cli.endtoend;

import static dev.inlay.cli.Folders.literal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.ReachableFileUtil;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.types.Types;

/** A small table that DuckDB and Iceberg's own library write and read. */
record TestTable(Kind kind, Path path) {
  private static final int FILES = 6;
  private static final int PARTITIONS = 3;
  private static final HadoopTables ICEBERG = new HadoopTables(withoutChecksumFiles());
  private static final Schema SCHEMA =
      new Schema(
          Types.NestedField.optional(1, "id", Types.LongType.get()),
          Types.NestedField.optional(2, "amount", Types.IntegerType.get()),
          Types.NestedField.optional(3, "buyer", Types.IntegerType.get()),
          Types.NestedField.optional(4, "note", Types.StringType.get()),
          Types.NestedField.optional(5, "part", Types.IntegerType.get()));

  enum Kind {
    FLAT_FOLDER(false, false),
    PARTITIONED_FOLDER(false, true),
    ICEBERG(true, false),
    PARTITIONED_ICEBERG(true, true);

    final boolean iceberg;
    final boolean partitioned;

    Kind(boolean iceberg, boolean partitioned) {
      this.iceberg = iceberg;
      this.partitioned = partitioned;
    }
  }

  private static Configuration withoutChecksumFiles() {
    Configuration configuration = new Configuration();
    configuration.set("fs.file.impl", RawLocalFileSystem.class.getName());
    configuration.setBoolean("fs.file.impl.disable.cache", true);
    return configuration;
  }

  TestTable createEmpty() throws IOException {
    Files.createDirectories(path);
    if (kind.iceberg) {
      ICEBERG.create(
          SCHEMA,
          kind.partitioned
              ? PartitionSpec.builderFor(SCHEMA).identity("part").build()
              : PartitionSpec.unpartitioned(),
          path.toString());
    }
    return this;
  }

  /** The notes are all different and compress to almost nothing, so that they fill only memory. */
  TestTable create(int rows, int noteLength) throws IOException, SQLException {
    createEmpty();
    Table table = kind.iceberg ? ICEBERG.load(path.toString()) : null;
    AppendFiles append = kind.iceberg ? table.newFastAppend() : null;
    for (int number = 0; number < FILES; number++) {
      int part = number % PARTITIONS;
      Path folder =
          path.resolve(kind.iceberg ? "data" : "").resolve(kind.partitioned ? "part=" + part : "");
      Path file = Files.createDirectories(folder).resolve("old-" + number + ".parquet");
      Duck.run(
          "COPY (SELECT i AS id, (hash(i) % 100000)::INT AS amount, (hash(-i) % 100000)::INT AS buyer, i || repeat('x', "
              + noteLength
              + ") AS note, "
              + part
              + " AS part FROM range("
              + number
              + ", "
              + rows
              + ", "
              + FILES
              + ") t(i)) TO "
              + literal(file)
              + " (FIELD_IDS {id: 1, amount: 2, buyer: 3, note: 4, part: 5}, COMPRESSION "
              + (kind.iceberg || noteLength > 100 ? "zstd" : "snappy")
              + ")");
      if (kind.iceberg) {
        DataFiles.Builder entry =
            DataFiles.builder(table.spec())
                .withInputFile(org.apache.iceberg.Files.localInput(file.toFile()))
                .withMetrics(
                    ParquetUtil.fileMetrics(
                        table.io().newInputFile(file.toString()), MetricsConfig.getDefault()));
        append.appendFile(
            (kind.partitioned ? entry.withPartitionPath("part=" + part) : entry).build());
      }
    }
    if (kind.iceberg) {
      append.commit();
    } else {
      Files.createFile(path.resolve("_SUCCESS"));
    }
    return this;
  }

  /** The words of a run that writes about nine files. */
  List<Object> optimize() throws IOException {
    long bytes = liveFiles().stream().mapToLong(file -> file.toFile().length()).sum();
    return List.of(
        "--table",
        path,
        "--columns",
        "amount,buyer",
        "--target-file-size",
        Math.max(2000, bytes / 12),
        "--json",
        "--quiet");
  }

  List<Path> liveFiles() throws IOException {
    if (!kind.iceberg) {
      return Trees.parquetFiles(path);
    }
    List<Path> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks =
        ICEBERG.load(path.toString()).newScan().planFiles()) {
      tasks.forEach(task -> files.add(local(task.file().location())));
    }
    Collections.sort(files);
    return files;
  }

  String fingerprint() throws IOException, SQLException {
    return Duck.fingerprint(Duck.read(liveFiles()));
  }

  /** Some readers follow the version hint without looking for later versions. */
  boolean hasStaleHint() throws IOException {
    Path hint = path.resolve("metadata/version-hint.text");
    return kind.iceberg
        && Files.exists(
            hint.resolveSibling(
                "v" + (Integer.parseInt(Files.readString(hint)) + 1) + ".metadata.json"));
  }

  static boolean isOriginal(Path file) {
    return file.getFileName().toString().startsWith("old-");
  }

  /** The files in and beside the table that no reader, later run or {@code undo} needs. */
  List<Path> strays() throws IOException {
    List<Path> strays = new ArrayList<>(Trees.files(path));
    strays.addAll(Trees.files(Trees.sibling(path)));
    if (kind.iceberg) {
      strays.removeAll(reachable());
      Path lock = path.resolve("metadata/.inlay-run");
      strays.removeIf(file -> file.equals(lock) && file.toFile().length() == 0);
    } else {
      strays.removeAll(liveFiles());
      strays.remove(path.resolve("_SUCCESS"));
      strays.remove(Trees.sibling(path).resolve("layout"));
      strays.removeIf(
          file ->
              file.startsWith(Trees.sibling(path).resolve("replaced"))
                  && (isOriginal(file)
                      || file.getFileName().toString().matches("journal|journal-amended|settled")));
    }
    return strays;
  }

  private List<Path> reachable() throws IOException {
    Table table = ICEBERG.load(path.toString());
    Set<String> files = new HashSet<>(ReachableFileUtil.metadataFileLocations(table, false));
    files.add(ReachableFileUtil.versionHintLocation(table));
    for (Snapshot snapshot : table.snapshots()) {
      files.add(snapshot.manifestListLocation());
      for (ManifestFile manifest : snapshot.allManifests(table.io())) {
        files.add(manifest.path());
        try (CloseableIterable<String> paths =
            ManifestFiles.readPaths(manifest, table.io(), table.specs())) {
          paths.forEach(files::add);
        }
      }
    }
    return files.stream().map(TestTable::local).toList();
  }

  private static Path local(String location) {
    return Path.of(location.replaceFirst("^file:", ""));
  }
}
