package dev.inlay.table;

import static dev.inlay.table.FakeParquet.int32;
import static dev.inlay.table.FakeParquet.leaf;
import static dev.inlay.table.FakeParquet.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.parquet.format.AesGcmV1;
import org.apache.parquet.format.EncryptionAlgorithm;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FooterReaderTest {
  @TempDir Path directory;

  private static FakeParquet sample() {
    return new FakeParquet(leaf("x", Type.INT32))
        .group(1, range(int32(1), int32(1)))
        .with("k", "v");
  }

  private ParquetFooter read(byte[] bytes) throws IOException {
    return FakeParquet.footerOf(Files.write(directory.resolve("the-file"), bytes));
  }

  private void assertRejected(byte[] bytes, InlayException.Kind kind, String reason) {
    assertThatThrownBy(() -> read(bytes))
        .hasMessageContainingAll("the-file", reason)
        .isInstanceOfSatisfying(InlayException.class, e -> assertThat(e.kind()).isEqualTo(kind));
  }

  @Test
  void aFileCutAnywhereIsNamed() throws IOException {
    byte[] whole = sample().bytes();
    for (int length = 0; length < whole.length; length++) {
      assertRejected(Arrays.copyOf(whole, length), InlayException.Kind.FAILED, "truncated");
    }
  }

  @Test
  void anyChangedByteGivesAFooterOrAClearError() throws IOException {
    byte[] whole = sample().bytes();
    SplittableRandom random = new SplittableRandom(1);
    int rejected = 0;
    for (int round = 0; round < 2000; round++) {
      byte[] bytes = whole.clone();
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      try {
        assertThat(read(bytes).rows()).isNotNegative();
      } catch (InlayException e) {
        assertThat(e).hasMessageContaining("the-file");
        rejected++;
      }
    }
    assertThat(rejected).isPositive();
  }

  @Test
  void encryptedFilesAndSummariesAreRefused() throws IOException {
    byte[] encryptedFooter = sample().bytes();
    encryptedFooter[encryptedFooter.length - 1] = 'E';
    assertRejected(encryptedFooter, InlayException.Kind.REFUSED, "encrypted");
    FakeParquet plainFooter = sample();
    plainFooter.metadata().setEncryption_algorithm(EncryptionAlgorithm.AES_GCM_V1(new AesGcmV1()));
    assertRejected(plainFooter.bytes(), InlayException.Kind.REFUSED, "encrypted");
    FakeParquet summary = sample();
    summary.metadata().getRow_groups().get(0).getColumns().get(0).setFile_path("other.parquet");
    assertRejected(summary.bytes(), InlayException.Kind.REFUSED, "summary");
  }

  @Test
  void aChunkOfAnotherTypeIsCorruption() throws IOException {
    FakeParquet file = sample();
    file.metadata().getSchema().get(1).setType(Type.INT64);
    assertRejected(file.bytes(), InlayException.Kind.FAILED, "corrupt");
  }

  @Test
  void footersAreReadOnceAndShareTheirSchema() throws IOException {
    FooterReader reader = new FooterReader();
    Path file = sample().write(directory.resolve("a"));
    ParquetFooter first = reader.read("a", new LocalInputFile(file));
    assertThat(reader.read("b", new LocalInputFile(file)).schema()).isSameAs(first.schema());
    Files.delete(file);
    assertThat(reader.read("a", new LocalInputFile(file))).isSameAs(first);
    assertThat(first.keyValues()).isEqualTo(Map.of("k", "v"));
  }
}
