package dev.inlay.rewriter.write;

import dev.inlay.rewriter.column.Buffer;
import dev.inlay.rewriter.column.Physical;
import dev.inlay.rewriter.column.TextPool;
import dev.inlay.table.ChunkSettings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.column.values.bloomfilter.XxHash;
import org.apache.parquet.format.BloomFilterAlgorithm;
import org.apache.parquet.format.BloomFilterCompression;
import org.apache.parquet.format.BloomFilterHash;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.SplitBlockAlgorithm;
import org.apache.parquet.format.Uncompressed;
import org.apache.parquet.format.Util;

/** Builds a chunk's bloom filter, sized by its own distinct values. */
final class BloomFilters {

  private static final XxHash HASH = new XxHash();

  private BloomFilters() {}

  /**
   * Returns the filter as it is stored, header first. Unless the numbers are {@code distinct}, it
   * counts them first.
   */
  static Buffer ofNumbers(ColumnFormat format, long[] values, int count, boolean distinct)
      throws IOException {
    Physical physical = format.physical();
    long[] hashes = new long[count];
    if (physical.type() != org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY) {
      SplitBlocks.hash(values, physical.width(), hashes);
      return of(format.chunks(), hashes, distinct);
    }
    Buffer plain = new Buffer();
    physical.encode(values, count, plain);
    ByteBuffer view = ByteBuffer.wrap(plain.data());
    for (int at = 0; at < count; at++) {
      hashes[at] =
          HASH.hashByteBuffer(
              view.limit((at + 1) * physical.width()).position(at * physical.width()));
    }
    return of(format.chunks(), hashes, distinct);
  }

  static Buffer ofTexts(ColumnFormat format, TextPool texts) throws IOException {
    long[] hashes = new long[texts.count()];
    ByteBuffer view = ByteBuffer.wrap(texts.data());
    for (int id = 0; id < hashes.length; id++) {
      hashes[id] =
          HASH.hashByteBuffer(
              view.limit(texts.from(id) + texts.length(id)).position(texts.from(id)));
    }
    return of(format.chunks(), hashes, texts.isDistinct());
  }

  private static Buffer of(ChunkSettings settings, long[] hashes, boolean distinct)
      throws IOException {
    int bytes =
        BlockSplitBloomFilter.optimalNumOfBits(
                distinct ? hashes.length : estimateDistinct(hashes), settings.bloomFalsePositives())
            / Byte.SIZE;
    int size =
        SplitBlocks.size(
            bytes, Math.min(BlockSplitBloomFilter.UPPER_BOUND_BYTES, settings.bloomBytes()));
    Buffer stored = new Buffer();
    Util.writeBloomFilterHeader(
        new BloomFilterHeader(
            size,
            BloomFilterAlgorithm.BLOCK(new SplitBlockAlgorithm()),
            BloomFilterHash.XXHASH(new org.apache.parquet.format.XxHash()),
            BloomFilterCompression.UNCOMPRESSED(new Uncompressed())),
        stored);
    SplitBlocks.write(hashes, size, stored);
    return stored;
  }

  /** Linear counting: from the share of slots that no hash falls in. */
  private static long estimateDistinct(long[] hashes) {
    int slots = Math.max(Long.SIZE, hashes.length * 2);
    long[] used = new long[slots / Long.SIZE + 1];
    for (long hash : hashes) {
      int slot = (int) (((hash >>> Integer.SIZE) * slots) >>> Integer.SIZE);
      used[slot >>> 6] |= 1L << slot;
    }
    return Math.round(-slots * Math.log1p(-(double) BitSet.valueOf(used).cardinality() / slots));
  }
}
