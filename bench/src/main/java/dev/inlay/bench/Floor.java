package dev.inlay.bench;

import dev.inlay.rewriter.column.Buffer;
import dev.inlay.rewriter.column.Codecs;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.LocalInputFile;

/** The time that no rewrite can get under: the codec's, on pages that are already in memory. */
final class Floor {
  static final Suite SUITE =
      new Suite(
          "floor",
          """
          Seconds in the codec alone, on all cores, at Inlay's default level. `floor` decompresses \
          the input's pages and compresses them again. `own floor` compresses the pages that Inlay \
          wrote instead. Sizes are before compression.""",
          "case | input MB | decompress | floor | Inlay's MB | own floor | Inlay | over floor",
          Stream.of("numbers", "strings", "nested", "wide", "snappy", "zstd", "gzip")
              .map(name -> new Suite.Case("floor-" + name, bench -> rows(bench, Shape.named(name))))
              .toList());

  @SuppressWarnings("ArrayRecordComponent") // Pages are never compared.
  private record Page(CompressionCodec codec, byte[] stored, byte[] plain) {
    void decompress(Codecs codecs, Buffer out) throws IOException {
      codecs.decompress(codec, stored, 0, stored.length, plain.length, out);
    }

    void compress(Codecs codecs, Buffer out) throws IOException {
      codecs.compress(codec, null, plain, plain.length, out);
    }
  }

  private interface Step {
    void apply(Page page, Codecs codecs, Buffer out) throws IOException;
  }

  private Floor() {}

  private static List<String> rows(Bench bench, Shape shape) throws Exception {
    Rewrites rewrites = Rewrites.of(bench, shape);
    List<Page> input = pages(rewrites.source().files());
    List<Page> output = pages(rewrites.inlay(List.of(), List.of()).files());
    List<Double> seconds =
        bench.medians(
            List.of(
                () -> onAllCores(input, Page::decompress),
                () -> onAllCores(input, Page::compress),
                () -> onAllCores(output, Page::compress),
                () -> rewrites.inlay(List.of(), List.of()).seconds()));
    double floor = seconds.get(0) + seconds.get(1);
    return List.of(
        "floor-%s | %.0f | %.2f | %.2f | %.0f | %.2f | %.2f | %.1fx"
            .formatted(
                shape.name(),
                megabytes(input),
                seconds.get(0),
                floor,
                megabytes(output),
                seconds.get(0) + seconds.get(2),
                seconds.get(3),
                seconds.get(3) / floor));
  }

  private static double megabytes(List<Page> pages) {
    return pages.stream().mapToLong(page -> page.plain().length).sum() / 1e6;
  }

  private static double onAllCores(List<Page> pages, Step step) throws Exception {
    Queue<Page> queue = new ConcurrentLinkedQueue<>(pages);
    Bench.Action worker =
        () -> {
          Buffer out = new Buffer();
          try (Codecs codecs = new Codecs()) {
            for (Page page = queue.poll(); page != null; page = queue.poll()) {
              out.resize(0);
              step.apply(page, codecs, out);
            }
          }
        };
    return Bench.seconds(() -> Bench.onAllCores(worker));
  }

  private static List<Page> pages(List<Path> files) throws IOException {
    List<Page> pages = new ArrayList<>();
    try (Codecs codecs = new Codecs()) {
      for (Path file : files) {
        byte[] bytes = Files.readAllBytes(file);
        for (ColumnChunkMetaData chunk : chunks(file)) {
          InputStream in =
              new ByteArrayInputStream(
                  bytes, (int) chunk.getStartingPos(), (int) chunk.getTotalSize());
          while (in.available() > 0) {
            pages.add(read(in, chunk.getCodec().getParquetCompressionCodec(), codecs));
          }
        }
      }
    }
    return pages;
  }

  private static List<ColumnChunkMetaData> chunks(Path file) throws IOException {
    try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
      return reader.getRowGroups().stream().flatMap(group -> group.getColumns().stream()).toList();
    }
  }

  private static Page read(InputStream in, CompressionCodec chunkCodec, Codecs codecs)
      throws IOException {
    PageHeader header = Util.readPageHeader(in);
    // A page of version 2 leaves its levels uncompressed, and may leave its values so too.
    var v2 = header.getData_page_header_v2();
    int levels =
        v2 == null ? 0 : v2.repetition_levels_byte_length + v2.definition_levels_byte_length;
    CompressionCodec codec =
        v2 == null || v2.is_compressed ? chunkCodec : CompressionCodec.UNCOMPRESSED;
    in.skipNBytes(levels);
    byte[] stored = in.readNBytes(header.compressed_page_size - levels);
    Buffer plain = new Buffer();
    codecs.decompress(
        codec, stored, 0, stored.length, header.uncompressed_page_size - levels, plain);
    return new Page(codec, stored, Arrays.copyOf(plain.data(), plain.size()));
  }
}
