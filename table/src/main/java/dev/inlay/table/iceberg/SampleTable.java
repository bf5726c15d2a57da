package dev.inlay.table.iceberg;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import dev.inlay.table.InlayException;
import dev.inlay.table.Parallel;
import dev.inlay.table.storage.Failures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.InternalWriter;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;

/**
 * Makes a table of a shop's orders as they arrived, so that every file holds every customer and
 * product. The rows are the same on every call.
 */
public final class SampleTable {
  /** The columns that the table is best laid out by. */
  public static final List<String> KEYS = List.of("ordered_at", "customer_id", "product_url");

  private static final int FILES = 48;
  private static final int FILES_WHEN_OPTIMIZED = 64;
  private static final long START_MICROS =
      Instant.parse("2025-01-01T00:00:00Z").getEpochSecond() * 1_000_000;
  private static final long SECONDS = Duration.ofDays(96).toSeconds();
  private static final int CUSTOMERS = 200_000;
  private static final int PRODUCTS = 2_000;
  private static final List<String> DEPARTMENTS =
      List.of("audio", "books", "garden", "kitchen", "outdoor", "pets", "tools", "toys");
  private static final List<String> COUNTRIES =
      List.of("US", "DE", "GB", "FR", "JP", "BR", "IN", "CA", "AU", "SE");
  private static final Schema SCHEMA =
      new Schema(
          required(1, "order_id", Types.LongType.get()),
          required(2, "ordered_at", Types.TimestampType.withZone()),
          required(3, "customer_id", Types.IntegerType.get()),
          required(4, "product_url", Types.StringType.get()),
          required(5, "country", Types.StringType.get()),
          required(6, "quantity", Types.IntegerType.get()),
          required(7, "total", Types.DecimalType.of(9, 2)),
          optional(8, "rating", Types.IntegerType.get()));

  /** Columns with too many values for a dictionary, which the writer would try first. */
  private static final Map<String, String> PLAIN_COLUMNS =
      Stream.of("order_id", "ordered_at", "customer_id")
          .collect(
              Collectors.toMap(
                  name -> TableProperties.PARQUET_DICT_ENCODING_ENABLED_COLUMN_PREFIX + name,
                  name -> "false"));

  private SampleTable() {}

  /**
   * Creates the table in a folder that is missing or empty.
   *
   * @throws InlayException REFUSED if the folder holds anything
   */
  public static void create(Path dir, int rows) {
    if (rows < 1) {
      throw InlayException.refused("A sample table needs at least one row, not " + rows + ".");
    }
    try {
      if (Files.exists(dir) && !isEmptyFolder(dir)) {
        throw InlayException.refused(
            dir + " is not an empty folder. Name a new one for the sample table.");
      }
      write(Files.createDirectories(dir).toRealPath(), rows);
    } catch (IOException | RuntimeException e) {
      throw Failures.explain("make a sample table in " + dir, e);
    }
  }

  private static boolean isEmptyFolder(Path dir) throws IOException {
    if (!Files.isDirectory(dir)) {
      return false;
    }
    try (Stream<Path> entries = Files.list(dir)) {
      return entries.findAny().isEmpty();
    }
  }

  private static void write(Path root, int rows) {
    PathOperations operations =
        new PathOperations(new MetadataFolder(root.resolve(MetadataFolder.NAME)), null);
    int count = Math.min(FILES, rows);
    List<String> urls =
        IntStream.range(0, PRODUCTS)
            .mapToObj(
                product ->
                    "https://shop.example.com/"
                        + DEPARTMENTS.get(product % DEPARTMENTS.size())
                        + "/item-"
                        + (10_000 + product))
            .toList();
    List<DataFile> files =
        Parallel.map(
            IntStream.range(0, count).boxed().toList(),
            Runtime.getRuntime().availableProcessors(),
            file ->
                writeFile(
                    operations
                        .io()
                        .newOutputFile(
                            root.resolve(
                                    String.format(Locale.ROOT, "data/orders-%02d.parquet", file))
                                .toString()),
                    (long) rows * file / count,
                    (long) rows * (file + 1) / count,
                    rows,
                    urls));
    long target = files.stream().mapToLong(DataFile::fileSizeInBytes).sum() / FILES_WHEN_OPTIMIZED;
    operations.commit(
        null,
        TableMetadata.newTableMetadata(
            SCHEMA,
            PartitionSpec.unpartitioned(),
            root.toString(),
            Map.of(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, Long.toString(target))));
    AppendFiles append = new BaseTable(operations, root.toString(), report -> {}).newFastAppend();
    files.forEach(append::appendFile);
    append.commit();
  }

  private static DataFile writeFile(
      org.apache.iceberg.io.OutputFile file, long from, long to, int rows, List<String> urls) {
    SplittableRandom random = new SplittableRandom(from);
    Record row = GenericRecord.create(SCHEMA);
    try {
      DataWriter<Record> writer =
          Parquet.writeData(file)
              .schema(SCHEMA)
              .withSpec(PartitionSpec.unpartitioned())
              .set(TableProperties.PARQUET_COMPRESSION, "zstd")
              .setAll(PLAIN_COLUMNS)
              .createWriterFunc(type -> InternalWriter.createWriter(SCHEMA, type))
              .build();
      try (writer) {
        for (long order = from; order < to; order++) {
          int customer = skewed(random, CUSTOMERS);
          int product = skewed(random, PRODUCTS);
          int quantity = 1 + skewed(random, 5);
          row.set(0, random.nextLong(Long.MAX_VALUE));
          row.set(
              1,
              START_MICROS
                  + Math.round((order + random.nextDouble()) / rows * SECONDS) * 1_000_000);
          row.set(2, customer);
          row.set(3, urls.get(product));
          row.set(4, COUNTRIES.get(customer % 10 * (customer % 11) / 10));
          row.set(5, quantity);
          row.set(6, BigDecimal.valueOf(quantity * (499L + product * 37 % 120 * 100L), 2));
          row.set(7, random.nextInt(4) == 0 ? Integer.valueOf(5 - skewed(random, 5)) : null);
          writer.write(row);
        }
      }
      return writer.toDataFile();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Below the limit, small numbers more often. */
  private static int skewed(SplittableRandom random, int limit) {
    return (int) (limit * random.nextDouble() * random.nextDouble());
  }
}
