package dev.inlay.bench;

import static dev.inlay.bench.Design.MIXED;

import dev.inlay.bench.Source.Recipe;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A table, and what is asked of those who rewrite it. */
record Shape(String name, Recipe recipe, Format format, Task task) {
  enum Task {
    CLUSTER,
    SPILL,
    SORT,
    PARTITION
  }

  static final String SPILL_MEMORY = "1GB";
  static final String NEW_PARTITION = "depot";
  private static final int ROWS = 10_000_000;
  private static final int INPUT_FILES = 32;
  private static final int OUTPUT_FILES = 64;
  private static final Recipe USUAL = recipe(MIXED, "zstd", ROWS);

  static final List<Shape> ALL =
      List.of(
          folder("numbers", recipe(Design.NUMBERS, "zstd", ROWS)),
          folder("strings", recipe(Design.STRINGS, "zstd", ROWS)),
          folder("nested", recipe(Design.NESTED, "zstd", ROWS)),
          folder("wide", recipe(Design.WIDE, "zstd", 500_000)),
          folder("small", recipe(MIXED, "zstd", 3_000_000)),
          folder("snappy", recipe(MIXED, "snappy", ROWS)),
          folder("zstd", USUAL),
          folder("gzip", recipe(MIXED, "gzip", ROWS)),
          folder("partitions", new Recipe(MIXED, "zstd", ROWS, 4000, 2000)),
          new Shape("spill", USUAL, Format.FOLDER, Task.SPILL),
          new Shape("sort", USUAL, Format.FOLDER, Task.SORT),
          new Shape("partition-by", USUAL, Format.FOLDER, Task.PARTITION),
          new Shape("iceberg", USUAL, Format.ICEBERG, Task.CLUSTER),
          new Shape("deletes", USUAL, Format.ICEBERG_WITH_DELETES, Task.CLUSTER),
          new Shape("delta", USUAL, Format.DELTA, Task.CLUSTER),
          new Shape("s3", USUAL, Format.ICEBERG_ON_S3, Task.CLUSTER));

  static Shape named(String name) {
    return ALL.stream().filter(shape -> shape.name.equals(name)).findFirst().orElseThrow();
  }

  static Recipe recipe(Design design, String codec, long rows) {
    return new Recipe(design, codec, rows, INPUT_FILES, 1);
  }

  private static Shape folder(String name, Recipe recipe) {
    return new Shape(name, recipe, Format.FOLDER, Task.CLUSTER);
  }

  static long fileBytes(Source source) {
    return Math.max(2048, Disk.bytes(source.files()) / OUTPUT_FILES);
  }

  /** The condition that the table's rows meet, among the source's. */
  String liveRows() {
    return format == Format.ICEBERG_WITH_DELETES ? "NOT (" + IcebergTables.DELETED + ")" : "true";
  }

  /** Makes a fresh table, and returns Inlay's arguments for it. */
  List<String> prepare(Bench bench, Source source, Path table) throws Exception {
    List<String> arguments = new ArrayList<>(format.create(bench, source, table));
    arguments.add("--columns=" + source.keyList());
    arguments.add("--target-file-size=" + fileBytes(source));
    arguments.addAll(
        switch (task) {
          case CLUSTER -> List.of();
          case SPILL -> List.of("--memory=" + SPILL_MEMORY, "--temp-dir=" + table.getParent());
          case SORT -> List.of("--strategy=sort");
          case PARTITION -> List.of("--partition-by=" + NEW_PARTITION, "--output=" + copy(table));
        });
    return arguments;
  }

  /** The files that hold the rows after Inlay's run. */
  List<Path> result(Bench bench, Path table) throws IOException, InterruptedException {
    return format.dataFiles(bench, task == Task.PARTITION ? copy(table) : table);
  }

  private static Path copy(Path table) {
    return table.resolveSibling("copy");
  }
}
