package dev.inlay.rewriter.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.rewriter.column.Buffer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SplitBlocksTest {
  @ParameterizedTest
  @CsvSource({"4,1", "4,5000", "8,33", "8,4096"})
  void equalsParquetJavasFilter(int width, int wantedBytes) throws IOException {
    long[] numbers =
        new Random(wantedBytes)
            .longs(wantedBytes)
            .map(bits -> width == 4 ? (int) bits : bits)
            .toArray();
    BlockSplitBloomFilter theirs = new BlockSplitBloomFilter(wantedBytes);
    for (long number : numbers) {
      theirs.insertHash(width == 4 ? theirs.hash((int) number) : theirs.hash(number));
    }
    ByteArrayOutputStream expected = new ByteArrayOutputStream();
    theirs.writeTo(expected);

    long[] hashes = new long[numbers.length];
    SplitBlocks.hash(numbers, width, hashes);
    Buffer ours = new Buffer();
    SplitBlocks.write(hashes, SplitBlocks.size(wantedBytes, 1 << 20), ours);
    assertThat(Arrays.copyOf(ours.data(), ours.size())).isEqualTo(expected.toByteArray());
  }
}
