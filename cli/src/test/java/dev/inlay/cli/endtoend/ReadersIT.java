package dev.inlay.cli.endtoend;

import static dev.inlay.cli.Folders.literal;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.inlay.cli.Ran;
import dev.inlay.cli.endtoend.MixedRows.Filter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Other engines read what Inlay writes. With a filter pushed down into the new files, each must
 * return what it finds by testing every row of the old ones.
 */
class ReadersIT {
  /** Enough for several pages in each of several files. */
  private static final int MANY_ROWS = 160_000;

  private static final int FEW_ROWS = 6_000;
  private static final Map<String, Rewrite> REWRITES = new HashMap<>();

  @TempDir static Path temp;

  private record Rewrite(Path before, Path after) {}

  private static Rewrite rewrite(String codec) throws IOException, SQLException {
    if (!REWRITES.containsKey(codec)) {
      REWRITES.put(
          codec,
          rewrite(
              MixedRows.write(
                  temp.resolve(codec), codec.equals("zstd") ? MANY_ROWS : FEW_ROWS, codec)));
    }
    return REWRITES.get(codec);
  }

  private static Rewrite rewrite(Path before) throws IOException {
    Path after = Trees.copy(before, before.resolveSibling(before.getFileName() + "-after"));
    long bytes =
        Trees.parquetFiles(before).stream().mapToLong(file -> file.toFile().length()).sum();
    Ran.run(
            "--table",
            after,
            "--columns",
            MixedRows.KEYS,
            "--target-file-size",
            bytes / 5,
            "--full")
        .exits(0);
    assertThat(Trees.parquetFiles(after)).hasSizeGreaterThan(1);
    assertThat(codecs(after)).isEqualTo(codecs(before));
    return new Rewrite(before, after);
  }

  private static Set<CompressionCodec> codecs(Path folder) throws IOException {
    Set<CompressionCodec> codecs = EnumSet.noneOf(CompressionCodec.class);
    for (Path file : Trees.parquetFiles(folder)) {
      Footers.chunks(Footers.read(file))
          .forEach(chunk -> codecs.add(chunk.getMeta_data().getCodec()));
    }
    return codecs;
  }

  @Test
  void theFilesHoldWhatTheOtherTestsAreMeantToRead() throws Exception {
    Set<String> features = new TreeSet<>();
    for (Path file : Trees.parquetFiles(rewrite("zstd").after())) {
      byte[] bytes = Files.readAllBytes(file);
      for (ColumnChunk chunk : Footers.chunks(Footers.read(file))) {
        features(chunk, bytes)
            .forEach(feature -> features.add(Footers.column(chunk) + " " + feature));
      }
    }
    assertThat(features)
        .contains(
            "id DELTA_BINARY_PACKED",
            "packed DELTA_BINARY_PACKED",
            "packed whole-byte widths",
            "numbers.list.element DELTA_BINARY_PACKED",
            "url DELTA_LENGTH_BYTE_ARRAY",
            "words.list.element.list.element DELTA_LENGTH_BYTE_ARRAY",
            "city RLE_DICTIONARY",
            "odd PLAIN",
            "rare null page",
            "day several pages",
            "id bloom filter",
            "url bloom filter",
            "odd bloom filter",
            "price bloom filter");
  }

  private static List<String> features(ColumnChunk chunk, byte[] file) throws IOException {
    ColumnMetaData column = chunk.getMeta_data();
    List<String> features = new ArrayList<>();
    InputStream page = from(file, column.getData_page_offset());
    PageHeader header = Util.readPageHeader(page);
    assertThat(header.getType()).isEqualTo(PageType.DATA_PAGE);
    Encoding encoding = header.getData_page_header().getEncoding();
    features.add(encoding.name());
    if (Footers.column(chunk).equals("packed")
        && encoding == Encoding.DELTA_BINARY_PACKED
        && hasWholeByteWidths(page.readNBytes(header.getCompressed_page_size()), header)) {
      features.add("whole-byte widths");
    }
    if (column.isSetBloom_filter_offset()) {
      features.add("bloom filter");
    }
    if (chunk.isSetColumn_index_offset()) {
      ColumnIndex index = Util.readColumnIndex(from(file, chunk.getColumn_index_offset()));
      if (index.getNull_pages().contains(false)) {
        features.add(
            index.getNull_pages().contains(true)
                ? "null page"
                : index.getNull_pagesSize() > 1 ? "several pages" : "one page");
      }
    }
    return features;
  }

  /** Looks at the first block of a page that has one run of levels before its values. */
  private static boolean hasWholeByteWidths(byte[] compressed, PageHeader header) {
    ByteBuffer page =
        ByteBuffer.wrap(
                com.github.luben.zstd.Zstd.decompress(
                    compressed, header.getUncompressed_page_size()))
            .order(ByteOrder.LITTLE_ENDIAN);
    int at = Integer.BYTES + page.getInt(0);
    // Block size, miniblock count, value count, first value and least delta.
    for (int varints = 0; varints < 5; at++) {
      varints += page.get(at) >= 0 ? 1 : 0;
    }
    return page.getInt(at) != 0 && (page.getInt(at) & 0x07070707) == 0;
  }

  private static InputStream from(byte[] file, long offset) {
    return new ByteArrayInputStream(file, (int) offset, file.length);
  }

  @ParameterizedTest
  @ValueSource(strings = {"zstd", "snappy", "gzip", "lz4_raw", "brotli", "uncompressed"})
  void duckDb(String codec) throws Exception {
    Rewrite rewrite = rewrite(codec);
    String before = Duck.read(Trees.parquetFiles(rewrite.before()));
    String after = Duck.read(Trees.parquetFiles(rewrite.after()));
    assertThat(Duck.fingerprint(after)).isEqualTo(Duck.fingerprint(before));
    if (codec.equals("zstd")) {
      List<String> expected =
          Duck.values(
              "SELECT unnest(" + everyFilter("hash(t)", "[", "]") + ") FROM " + before + " t");
      for (int at = 0; at < expected.size(); at++) {
        String filter = MixedRows.FILTERS.get(at).sql();
        assertThat(Duck.fingerprint(after + " WHERE " + filter))
            .as(filter)
            .isEqualTo(expected.get(at))
            .doesNotStartWith("0 ");
      }
    }
  }

  /** A fingerprint for each filter, in a form that no engine pushes down. */
  private static String everyFilter(String hash, String open, String close) {
    return MixedRows.FILTERS.stream()
        .map(filter -> " FILTER (WHERE " + filter.sql() + ")")
        .map(only -> "count(*)" + only + " || ' ' || sum(" + hash + ")" + only)
        .collect(joining(", ", open, close));
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(strings = {"zstd", "snappy", "gzip", "lz4_raw", "brotli", "uncompressed"})
  void pyarrow(String codec) throws Exception {
    Rewrite rewrite = rewrite(codec);
    String before = rewrite.before().toString();
    String after = rewrite.after().toString();
    assertThat(Python.call("unfiltered", after)).isEqualTo(Python.call("unfiltered", before));
    for (Filter filter : codec.equals("zstd") ? MixedRows.FILTERS : List.<Filter>of()) {
      assertThat(
              Python.call(
                      "filtered", after, true, filter.column(), filter.comparison(), filter.value())
                  .asText())
          .as(filter.sql())
          .isEqualTo(
              Python.call(
                      "filtered",
                      before,
                      false,
                      filter.column(),
                      filter.comparison(),
                      filter.value())
                  .asText())
          .doesNotStartWith("0 ");
    }
  }

  /** Spark has no Brotli. */
  @Tag("slow")
  @ParameterizedTest
  @ValueSource(strings = {"zstd", "snappy", "gzip", "lz4_raw", "uncompressed"})
  void spark(String codec) throws Exception {
    assertSparkSeesTheSame(rewrite(codec));
  }

  /** Spark's own files have INT96 timestamps, and this codec in Hadoop's framing. */
  @Tag("slow")
  @Test
  void sparkAndPyarrowReadTheOlderLz4() throws Exception {
    Path before = temp.resolve("lz4");
    Spark.sql(
        "INSERT OVERWRITE DIRECTORY "
            + literal(before)
            + " USING parquet OPTIONS (compression 'lz4') SELECT *, CAST(moment AS TIMESTAMP) AS instant FROM parquet.`"
            + rewrite("snappy").before()
            + "`");
    Rewrite rewrite = rewrite(before);
    assertThat(codecs(rewrite.after())).containsExactly(CompressionCodec.LZ4);
    assertSparkSeesTheSame(rewrite);
    assertThat(Python.call("unfiltered", rewrite.after().toString()))
        .isEqualTo(Python.call("unfiltered", before.toString()));
  }

  @Tag("slow")
  @Test
  void sparkWithFilters() throws Exception {
    Rewrite rewrite = rewrite("zstd");
    List<String> expected =
        Child.texts(
            Spark.sql(
                    "SELECT explode("
                        + everyFilter("h", "array(", ")")
                        + ") FROM "
                        + hashed(rewrite.before()))
                .get("rows"));
    Map<String, Integer> rowsRead = new HashMap<>();
    for (int at = 0; at < expected.size(); at++) {
      Filter filter = MixedRows.FILTERS.get(at);
      JsonNode found = sparkFingerprint(rewrite.after(), filter.sql());
      assertThat(found.at("/rows/0").asText())
          .as(filter.sql())
          .isEqualTo(expected.get(at))
          .doesNotStartWith("0 ");
      rowsRead.put(filter.column() + filter.comparison(), found.at("/scan/numOutputRows").asInt());
    }
    long smallestRowGroup = MANY_ROWS;
    for (Path file : Trees.parquetFiles(rewrite.after())) {
      for (RowGroup group : Footers.read(file).getRow_groups()) {
        smallestRowGroup = Math.min(smallestRowGroup, group.getNum_rows());
      }
    }
    assertThat(rowsRead.get("url="))
        .as("bloom filters skip row groups")
        .isBetween(1, MANY_ROWS * 2 / 3);
    assertThat(rowsRead.get("rare>"))
        .as("the page index skips pages")
        .isBetween(1, (int) smallestRowGroup - 1);
  }

  private static void assertSparkSeesTheSame(Rewrite rewrite) throws IOException {
    assertThat(sparkFingerprint(rewrite.after(), "true").get("rows"))
        .isEqualTo(sparkFingerprint(rewrite.before(), "true").get("rows"));
  }

  private static JsonNode sparkFingerprint(Path folder, String filter) throws IOException {
    JsonNode answer =
        Spark.sql("SELECT count(*), sum(h) FROM " + hashed(folder) + " WHERE " + filter);
    assertThat(answer.at("/scan/vectorized").asBoolean()).isTrue();
    return answer;
  }

  /** Spark's hash ignores nulls and rejects maps, so it is given the row as text. */
  private static String hashed(Path folder) {
    return "(SELECT *, hash(CAST(struct(*) AS STRING)) AS h FROM parquet.`" + folder + "`)";
  }
}
