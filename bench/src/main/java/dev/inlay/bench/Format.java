package dev.inlay.bench;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.iceberg.Table;

/** The kinds of table that generated files can become. */
enum Format {
  FOLDER,
  ICEBERG,
  ICEBERG_WITH_DELETES,
  ICEBERG_ON_S3,
  DELTA;

  /** Makes the table, and returns the arguments that lead Inlay to it. */
  List<String> create(Bench bench, Source source, Path table) throws Exception {
    switch (this) {
      case FOLDER -> source.linkInto(table);
      case DELTA -> DeltaTables.create(source, table);
      case ICEBERG, ICEBERG_WITH_DELETES -> {
        List<Path> files = source.linkInto(table.resolve("data"));
        Table iceberg = new IcebergTables(new Configuration()).create(source, table.toString());
        if (this == ICEBERG_WITH_DELETES) {
          IcebergTables.deleteRows(iceberg, files);
        }
      }
      case ICEBERG_ON_S3 -> {
        return upload(bench.minio(), source, inBucket(table));
      }
    }
    return List.of("--table=" + table);
  }

  /** The table's current data files. Those on S3 are downloaded. */
  List<Path> dataFiles(Bench bench, Path table) throws IOException, InterruptedException {
    return switch (this) {
      case FOLDER -> Disk.parquetFiles(table);
      case DELTA -> DeltaTables.dataFiles(table);
      case ICEBERG, ICEBERG_WITH_DELETES ->
          new IcebergTables(new Configuration())
              .dataFiles(table.toString()).stream()
                  .map(file -> Path.of(file.replaceFirst("^file:", "")))
                  .toList();
      case ICEBERG_ON_S3 -> download(bench.minio(), table);
    };
  }

  private static String inBucket(Path table) {
    return Minio.BUCKET + "/" + table.getFileName();
  }

  private static List<String> upload(Minio minio, Source source, String location)
      throws IOException {
    FileSystem bucket = FileSystem.get(URI.create(location), minio.hadoop());
    for (Path file : source.files()) {
      String object = location + "/data/" + source.folder().relativize(file);
      try (OutputStream out = bucket.create(new org.apache.hadoop.fs.Path(object))) {
        Files.copy(file, out);
      }
    }
    new IcebergTables(minio.hadoop()).create(source, location);
    List<String> arguments = new ArrayList<>(minio.inlayOptions());
    arguments.add("--table=" + location);
    return arguments;
  }

  private static List<Path> download(Minio minio, Path table) throws IOException {
    FileSystem bucket = FileSystem.get(URI.create(Minio.BUCKET), minio.hadoop());
    Files.createDirectories(table);
    for (String location : new IcebergTables(minio.hadoop()).dataFiles(inBucket(table))) {
      var object = new org.apache.hadoop.fs.Path(location);
      try (InputStream in = bucket.open(object)) {
        Files.copy(in, table.resolve(object.getName()));
      }
    }
    return Disk.parquetFiles(table);
  }
}
