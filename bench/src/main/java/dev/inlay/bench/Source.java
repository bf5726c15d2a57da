package dev.inlay.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Schema;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;

/**
 * Generated Parquet files, which nothing ever changes: each contestant gets hard links to them.
 * They carry field ids, so that they serve as a folder, an Iceberg table and a Delta table.
 */
record Source(Recipe recipe, Path folder, List<Path> files, Schema schema) {
  static final String PARTITION = "shard";

  /** What to generate. With more than one partition, the table has a column {@code shard}. */
  record Recipe(Design design, String codec, long rows, int files, int partitions) {
    Recipe scaled(double scale) {
      int shards = partitions == 1 ? 1 : (int) Math.max(2, partitions * scale);
      int count = files / partitions * shards;
      return new Recipe(design, codec, Math.max(count, Math.round(rows * scale)), count, shards);
    }

    private String query(int file) {
      return "SELECT id, %s %s FROM range(%d, %d) AS numbers(id)"
          .formatted(
              design.columns(),
              partitions == 1 ? "" : ", %d::BIGINT AS %s".formatted(file % partitions, PARTITION),
              rows * file / files,
              rows * (file + 1) / files);
    }
  }

  /** Generates the files, unless the cache has them from the same recipe and DuckDB. */
  static Source of(Recipe recipe, Path cache) throws Exception {
    try (Duck duck = new Duck()) {
      int version = (recipe + Design.MACROS + duck.row("SELECT version()")).hashCode();
      Path folder =
          cache.resolve(
              "%s-%s-%d-%08x"
                  .formatted(recipe.design().name(), recipe.codec(), recipe.rows(), version));
      if (!Files.exists(folder)) {
        System.err.println("Generating " + folder);
        Path draft = Files.createDirectories(cache).resolve("draft");
        Disk.delete(draft);
        generate(duck, recipe, Files.createDirectory(draft));
        Files.move(draft, folder);
      }
      List<Path> files = Disk.parquetFiles(folder);
      return new Source(recipe, folder, files, schemaOf(files.get(0)));
    }
  }

  private static void generate(Duck duck, Recipe recipe, Path folder) throws Exception {
    duck.run(Design.MACROS);
    Path empty = folder.resolve("empty");
    duck.run(
        "COPY (%s LIMIT 0) TO %s (FORMAT parquet)".formatted(recipe.query(0), Duck.quote(empty)));
    String options =
        "COMPRESSION %s, FIELD_IDS {%s}"
            .formatted(recipe.codec(), fieldIds(schemaOf(empty).asStruct()));
    Files.delete(empty);
    AtomicInteger next = new AtomicInteger();
    Bench.onAllCores(
        () -> {
          try (Duck writer = new Duck()) {
            writer.run(Design.MACROS);
            for (int file = next.getAndIncrement();
                file < recipe.files();
                file = next.getAndIncrement()) {
              String shard =
                  recipe.partitions() == 1 ? "" : PARTITION + "=" + file % recipe.partitions();
              Path path =
                  Files.createDirectories(folder.resolve(shard))
                      .resolve("load-%05d.parquet".formatted(file));
              writer.run(
                  "COPY (%s) TO %s (%s)".formatted(recipe.query(file), Duck.quote(path), options));
            }
          }
        });
  }

  /** With the ids that Iceberg gives a new table. */
  private static Schema schemaOf(Path file) throws IOException {
    try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
      return TypeUtil.assignIncreasingFreshIds(
          ParquetSchemaUtil.convert(reader.getFileMetaData().getSchema()));
    }
  }

  private static String fieldIds(Type type) {
    return type.isPrimitiveType()
        ? ""
        : type.asNestedType().fields().stream()
            .map(
                field ->
                    "'%s': {__duckdb_field_id: %d, %s}"
                        .formatted(field.name(), field.fieldId(), fieldIds(field.type())))
            .collect(joining(", "));
  }

  boolean partitioned() {
    return recipe.partitions() > 1;
  }

  List<String> keys() {
    return recipe.design().keys();
  }

  String keyList() {
    return String.join(",", keys());
  }

  /** Returns the links, in the order of the files. */
  List<Path> linkInto(Path target) throws IOException {
    List<Path> links = new ArrayList<>();
    for (Path file : files) {
      Path link = target.resolve(folder.relativize(file));
      Files.createDirectories(link.getParent());
      links.add(Files.createLink(link, file));
    }
    return links;
  }

  /** DuckDB's way to read these files, or any rewrite of them. */
  String scan(List<Path> parquet) {
    return "read_parquet(%s, hive_partitioning = %s)".formatted(Duck.list(parquet), partitioned());
  }

  /** The count and a checksum of the rows that meet a condition, whatever their order. */
  String checksum(List<Path> parquet, String condition) throws SQLException {
    String columns = schema.columns().stream().map(field -> field.name()).collect(joining(", "));
    try (Duck duck = new Duck()) {
      return duck.row(
          "SELECT count(*), sum(hash(%s)) FROM %s WHERE %s"
              .formatted(columns, scan(parquet), condition));
    }
  }

  /**
   * The share of the rows that lie in row groups whose bounds admit a filter for 1% of the rows: a
   * mean over a hundred such ranges of each key.
   */
  double shareRead(List<Path> parquet) throws SQLException {
    double sum = 0;
    try (Duck duck = new Duck()) {
      for (String key : keys()) {
        String query =
            """
            WITH sample AS (SELECT %s AS value FROM %s LIMIT 100000),
            tiles AS (SELECT value, ntile(100) OVER (ORDER BY value) AS tile FROM sample),
            filters AS (SELECT min(value) AS low, max(value) AS high FROM tiles GROUP BY tile)
            SELECT sum(CASE WHEN cast_to_type(stats_min_value, low) > high
                              OR cast_to_type(stats_max_value, low) < low
                       THEN 0 ELSE row_group_num_rows END) / sum(row_group_num_rows)
            FROM filters, parquet_metadata(%s) WHERE path_in_schema = %s
            """
                .formatted(key, scan(files), Duck.list(parquet), Duck.quote(key));
        sum += Double.parseDouble(duck.row(query));
      }
    }
    return sum / keys().size();
  }
}
