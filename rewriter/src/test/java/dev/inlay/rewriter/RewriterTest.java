package dev.inlay.rewriter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.rewriter.column.Buffer;
import dev.inlay.rewriter.column.Codecs;
import dev.inlay.rewriter.shuffle.Parcel;
import dev.inlay.rewriter.shuffle.TempSpace;
import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.FooterReader;
import dev.inlay.table.InlayException;
import dev.inlay.table.ParquetFooter;
import dev.inlay.table.RowWindow;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Table;
import dev.inlay.table.Tables;
import dev.inlay.table.Transaction;
import dev.inlay.table.WrittenFile;
import dev.inlay.zorder.KeyRows;
import dev.inlay.zorder.KeySample;
import dev.inlay.zorder.RankedKey;
import dev.inlay.zorder.Shape;
import dev.inlay.zorder.Strategy;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.PrimitiveType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RewriterTest {
  private static final int AMPLE = 1 << 28;

  @TempDir Path directory;

  /**
   * Seeds vary the schema, the encodings, the keys, the layout, the threads, the memory and the
   * temporary disk.
   */
  @ParameterizedTest
  @MethodSource("seeds")
  void everyRowSurvivesAndEveryBoundIsTrue(int seed) throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    Table table = table(random, 1 + random.nextInt(5), 1 << (3 + random.nextInt(9)));
    Snapshot snapshot = table.scan(column -> true);
    List<Column> keys = new ArrayList<>(snapshot.boundedColumns());
    Collections.shuffle(keys, new Random(seed));
    keys = keys.subList(0, Math.min(keys.size(), 1 + random.nextInt(3)));
    Strategy strategy = random.nextInt(3) == 0 ? Strategy.SORT : Strategy.ZORDER;
    Shape shape = new Shape(1 + random.nextInt(8), 1 + random.nextInt(3), 1 + random.nextInt(4));
    boolean ample = random.nextInt(3) == 0;
    long tempBytes =
        shape.files() < 6 || strategy == Strategy.SORT
            ? Long.MAX_VALUE
            : 100_000 + 3 * snapshot.bytes();
    Resources resources =
        new Resources(
            1 + random.nextInt(3),
            ample ? AMPLE : 40_000L << random.nextInt(6),
            new TempSpace(directory, tempBytes));

    List<WrittenFile> outputs =
        rewrite(table, keys, strategy, shape, new Rewriter(table, resources), true);

    List<List<List<FileOracle.Entry>>> after = new ArrayList<>();
    for (WrittenFile output : outputs) {
      after.addAll(FileOracle.rows(output.file().input()));
      FileOracle.assertStatisticsHold(output.file().input());
      ParquetFooter footer = new FooterReader().read(output.file().path(), output.file().input());
      assertThat(footer.schema().serialized())
          .isEqualTo(table.footer(snapshot.files().get(0)).schema().serialized());
    }
    assertThat(counted(after)).isEqualTo(counted(rows(table)));
    if (strategy == Strategy.SORT && ample) {
      assertThat(after).isSortedAccordingTo(plainOrder(table, keys));
    }
  }

  /** Parcels arrive in any order, in a bucket for each row group or for each part. */
  @ParameterizedTest
  @MethodSource("fewerSeeds")
  void aDividedRewriteFillsEachFileAsAWholeOneDoes(int seed) throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    Table table = table(random, 1 + random.nextInt(5), 1 << (3 + random.nextInt(8)));
    List<Column> keys = table.scan(column -> true).boundedColumns().stream().limit(2).toList();
    Strategy strategy = random.nextInt(3) == 0 ? Strategy.SORT : Strategy.ZORDER;
    Shape shape = new Shape(1 + random.nextInt(8), 1 + random.nextInt(3), 1 + random.nextInt(4));
    Resources share =
        new Resources(1, 40_000L << random.nextInt(12), new TempSpace(directory, Long.MAX_VALUE));
    try (Rewriter whole = new Rewriter(table, share);
        PartRewriter thread = new PartRewriter(share)) {
      Map<Integer, WrittenFile> expected =
          whole.rewrite(task(table, keys, strategy, shape, whole, false));
      RewriteTask task = task(table, keys, strategy, shape, whole, false);
      DividedRewrite divided =
          new DividedRewrite(table, task, 1, share, 1 + random.nextInt(5), seed % 2 == 0 ? 1 : 100);
      Division division = divided.division();
      List<Parcel> parcels = new ArrayList<>();
      thread.route(division, table, divided.splits(), rows -> {}).forEachRemaining(parcels::add);
      Collections.shuffle(parcels, new Random(seed));

      Map<Integer, WrittenFile> files = new TreeMap<>();
      long tally = 0;
      for (int part = 0; part < division.parts(); part++) {
        int wanted = part;
        PartRewriter.Written written =
            thread.write(
                division,
                part,
                parcels.stream()
                    .filter(parcel -> division.partOfBucket(parcel.bucket()) == wanted)
                    .map(Parcel::bytes)
                    .iterator(),
                task.outputs(),
                rows -> {});
        files.putAll(written.files());
        tally += written.tally();
      }

      divided.checkEachRowOnce(tally);
      assertThat(files.keySet()).isEqualTo(expected.keySet());
      for (int number : files.keySet()) {
        assertThat(counted(FileOracle.rows(files.get(number).file().input())))
            .isEqualTo(counted(FileOracle.rows(expected.get(number).file().input())));
        FileOracle.assertStatisticsHold(files.get(number).file().input());
      }
    }
  }

  static IntStream fewerSeeds() {
    return seeds().filter(seed -> seed % 5 == 0);
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("inlay.seeds", 150));
  }

  @ParameterizedTest
  @EnumSource(CompressionCodec.class)
  void everyCodecReadsBackWhatItWrote(CompressionCodec codec) throws IOException {
    byte[] page = new byte[400_000];
    SplittableRandom random = new SplittableRandom(1);
    IntStream.range(0, page.length).forEach(at -> page[at] = (byte) random.nextInt(4));
    Buffer compressed = new Buffer();
    Buffer restored = new Buffer();
    try (Codecs codecs = new Codecs()) {
      codecs.compress(codec, null, page, page.length, compressed);
      codecs.decompress(codec, compressed.data(), 0, compressed.size(), page.length, restored);
    }
    assertThat(Arrays.copyOf(restored.data(), restored.size())).isEqualTo(page);
    if (Codecs.streams(codec)) {
      try (InputStream start =
          Codecs.stream(codec, new ByteArrayInputStream(compressed.data(), 0, compressed.size()))) {
        assertThat(start.readNBytes(100_000)).isEqualTo(Arrays.copyOf(page, 100_000));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anEncoderFaultFailsTheRewrite(boolean oneValueOnly) throws IOException {
    Table table = table(new SplittableRandom(3), 3, 4000);
    AtomicInteger faults = new AtomicInteger(oneValueOnly ? 1 : Integer.MAX_VALUE);
    Supplier<Codecs> faulty =
        () ->
            new Codecs() {
              @Override
              public void compress(
                  CompressionCodec codec, Integer level, byte[] source, int length, Buffer out)
                  throws IOException {
                for (int at = oneValueOnly ? length - 1 : 0;
                    at < length && faults.getAndDecrement() > 0;
                    at += 64) {
                  source[at] ^= 1;
                }
                super.compress(codec, level, source, length, out);
              }
            };
    Rewriter rewriter =
        new Rewriter(table, new Resources(2, AMPLE, new TempSpace(directory, 0)), faulty);
    List<Column> id = table.scan(column -> true).boundedColumns().subList(0, 1);

    assertThatThrownBy(
            () -> rewrite(table, id, Strategy.ZORDER, new Shape(2, 2, 1), rewriter, oneValueOnly))
        .isInstanceOf(InlayException.class)
        .hasMessageContaining("were not committed");
  }

  @Test
  void tooLittleTemporaryDiskForOneFileIsAClearError() throws IOException {
    Table table = table(new SplittableRandom(3), 3, 4000);
    Rewriter rewriter =
        new Rewriter(table, new Resources(2, 40_000, new TempSpace(directory, 100)));
    List<Column> id = table.scan(column -> true).boundedColumns().subList(0, 1);

    assertThatThrownBy(
            () -> rewrite(table, id, Strategy.ZORDER, new Shape(4, 1, 1), rewriter, false))
        .hasMessageContaining("--temp-dir");
  }

  /**
   * Whatever byte is damaged, the rewrite either names the file or writes rows; it never hangs or
   * throws anything else.
   */
  @Test
  void aDamagedPageIsReportedByFileAndColumn() throws IOException {
    int reported = 0;
    for (int seed = 0; seed < 60; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      Table table = table(random, 1, 300);
      DataFile file = table.scan(column -> false).files().get(0);
      byte[] bytes = Files.readAllBytes(Path.of(file.path()));
      bytes[
              4
                  + random.nextInt(
                      (int) table.footer(file).rowGroups().get(0).getTotal_compressed_size())] ^=
          (byte) (1 + random.nextInt(255));
      Files.write(Path.of(file.path()), bytes);
      Rewriter rewriter = new Rewriter(table, new Resources(1, AMPLE, new TempSpace(directory, 0)));
      try {
        rewrite(
            table,
            table.scan(column -> true).boundedColumns().subList(0, 1),
            Strategy.ZORDER,
            new Shape(2, 1, 1),
            rewriter,
            false);
      } catch (InlayException e) {
        assertThat(e).hasMessageContaining("Cannot read " + file.path() + ": in column ");
        reported++;
      }
    }
    assertThat(reported).isGreaterThan(30);
  }

  private Table table(SplittableRandom random, int files, int maxRows) throws IOException {
    Path folder = Files.createTempDirectory(directory, "table");
    RandomFiles writer = new RandomFiles(random);
    for (int file = 0; file < files; file++) {
      writer.write(
          folder.resolve("part-" + file + ".parquet"), random.nextInt(maxRows / 2, maxRows));
    }
    return Tables.open(folder.toString(), 1);
  }

  /**
   * The layout comes from the first row group alone, so it is lopsided and meets values that it
   * never saw.
   */
  private RewriteTask task(
      Table table,
      List<Column> keys,
      Strategy strategy,
      Shape shape,
      Rewriter rewriter,
      boolean verifyAll)
      throws IOException {
    Path folder = Files.createTempDirectory(directory, "output");
    List<DataFile> inputs = table.scan(column -> false).files();
    long rows = table.footer(inputs.get(0)).rowGroups().get(0).getNum_rows();
    KeyRows picks =
        rewriter
            .sample(List.of(new RowWindow(inputs.get(0), 0, rows, (int) Math.min(rows, 200))), keys)
            .get(0);
    KeySample sample =
        new KeySample(
            picks,
            IntStream.range(0, keys.size())
                .mapToObj(
                    key -> new RankedKey(picks, key, keys.get(key).type().order().isFloating()))
                .toList());
    return new RewriteTask(
        inputs,
        keys,
        strategy.layout(sample, shape),
        number -> {
          Path path = folder.resolve(number + ".parquet");
          return new Transaction.NewFile(
              path.toString(), new LocalOutputFile(path), new LocalInputFile(path));
        },
        verifyAll,
        work -> {});
  }

  private List<WrittenFile> rewrite(
      Table table,
      List<Column> keys,
      Strategy strategy,
      Shape shape,
      Rewriter rewriter,
      boolean verifyAll)
      throws IOException {
    try (rewriter) {
      RewriteTask task = task(table, keys, strategy, shape, rewriter, verifyAll);
      return List.copyOf(rewriter.rewrite(task).values());
    }
  }

  private static List<List<List<FileOracle.Entry>>> rows(Table table) throws IOException {
    List<List<List<FileOracle.Entry>>> rows = new ArrayList<>();
    for (DataFile file : table.scan(column -> false).files()) {
      rows.addAll(FileOracle.rows(table.open(file)));
    }
    return rows;
  }

  private static Map<Object, Long> counted(List<?> rows) {
    return rows.stream().collect(Collectors.groupingBy(row -> row, Collectors.counting()));
  }

  private static Comparator<List<List<FileOracle.Entry>>> plainOrder(Table table, List<Column> keys)
      throws IOException {
    DataFile file = table.scan(column -> false).files().get(0);
    Comparator<List<List<FileOracle.Entry>>> order = Comparator.comparingInt(List::size);
    try (ParquetFileReader reader = ParquetFileReader.open(table.open(file))) {
      for (Column key : keys) {
        int leaf = table.footer(file).schema().find(key).index();
        PrimitiveType type =
            reader.getFileMetaData().getSchema().getColumns().get(leaf).getPrimitiveType();
        order =
            order.thenComparing(
                row -> row.get(leaf).get(0).value(), Comparator.nullsFirst(FileOracle.order(type)));
      }
    }
    return order;
  }
}
