package dev.inlay.rewriter.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.rewriter.column.Buffer;
import dev.inlay.rewriter.column.Codecs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PageTest {
  private static final int LITERAL_BYTES = 400_000;
  private static final int COPIED_BYTES = 64;

  /** Snappy allows offsets of 32 bits, and Go's encoder writes them. */
  @Test
  void aStreamedSnappyPageMayReferFarBack(@TempDir Path folder) throws IOException {
    byte[] literal = new byte[LITERAL_BYTES];
    new SplittableRandom(1).nextBytes(literal);
    Buffer snappy = new Buffer();
    snappy.writeVarint(LITERAL_BYTES + COPIED_BYTES);
    snappy.write(63 << 2);
    snappy.writeInt(LITERAL_BYTES - 1);
    snappy.write(literal);
    snappy.write(((COPIED_BYTES - 1) << 2) | 3);
    snappy.writeInt(LITERAL_BYTES);
    Path file = Files.write(folder.resolve("page"), Arrays.copyOf(snappy.data(), snappy.size()));
    PageHeader header =
        new PageHeader()
            .setUncompressed_page_size(LITERAL_BYTES + COPIED_BYTES)
            .setCompressed_page_size(snappy.size());

    try (SeekableInputStream stream = new LocalInputFile(file).newStream();
        Codecs codecs = new Codecs()) {
      ChunkInput in = new ChunkInput(stream, snappy.size());
      in.select(0, snappy.size());
      Page page = new Page();
      page.stream(header, CompressionCodec.SNAPPY, in, codecs);
      page.require(300_000);
      int copy = LITERAL_BYTES - page.slide(300_000);

      assertThat(Arrays.copyOfRange(page.require(copy + COPIED_BYTES), copy, copy + COPIED_BYTES))
          .isEqualTo(Arrays.copyOf(literal, COPIED_BYTES));
    }
  }
}
