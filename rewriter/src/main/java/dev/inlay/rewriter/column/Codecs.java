package dev.inlay.rewriter.column;

import com.aayushatharva.brotli4j.Brotli4jLoader;
import com.aayushatharva.brotli4j.decoder.BrotliInputStream;
import com.aayushatharva.brotli4j.encoder.Encoder;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.airlift.compress.Compressor;
import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lzo.LzoCompressor;
import io.airlift.compress.lzo.LzoDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.lz4.BlockLZ4CompressorInputStream;
import org.apache.commons.compress.compressors.snappy.SnappyCompressorInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/**
 * Every Parquet compression codec, from array to array, with contexts that are reused. One per
 * thread.
 */
public class Codecs implements AutoCloseable {
  private static final int ZSTD_LEVEL = 1;
  private static final int BROTLI_LEVEL = 5;
  private static final int STREAM_BYTES = 1 << 16;

  /** Hadoop's readers refuse larger blocks. */
  private static final int HADOOP_BLOCK_BYTES = 1 << 17;

  private @Nullable ZstdCompressCtx zstdWriter;
  private @Nullable ZstdDecompressCtx zstdReader;

  /** Appends the compressed bytes. A null level is the codec's default. */
  public void compress(
      CompressionCodec codec, @Nullable Integer level, byte[] source, int length, Buffer out)
      throws IOException {
    switch (codec) {
      case UNCOMPRESSED -> out.write(source, 0, length);
      case ZSTD -> {
        if (zstdWriter == null) {
          zstdWriter = new ZstdCompressCtx();
        }
        byte[] target = out.reserve(length + length / 128L + 512);
        zstdWriter.setLevel(level == null ? ZSTD_LEVEL : level);
        out.resize(
            out.size()
                + zstdWriter.compressByteArray(
                    target, out.size(), target.length - out.size(), source, 0, length));
      }
      case SNAPPY ->
          out.resize(
              out.size()
                  + Snappy.compress(
                      source,
                      0,
                      length,
                      out.reserve(Snappy.maxCompressedLength(length)),
                      out.size()));
      case GZIP -> {
        try (OutputStream gzip =
            new LeveledGzip(out, level == null ? Deflater.BEST_SPEED : level)) {
          gzip.write(source, 0, length);
        }
      }
      case BROTLI -> {
        Brotli4jLoader.ensureAvailability();
        out.write(
            Encoder.compress(
                source,
                0,
                length,
                new Encoder.Parameters().setQuality(level == null ? BROTLI_LEVEL : level)));
      }
      case LZ4_RAW -> compressBlock(new Lz4Compressor(), source, 0, length, out);
      case LZ4 -> compressFramed(new Lz4Compressor(), source, length, out);
      case LZO -> compressFramed(new LzoCompressor(), source, length, out);
    }
  }

  /** Appends exactly {@code size} decompressed bytes, or throws. */
  public void decompress(
      CompressionCodec codec, byte[] source, int from, int length, int size, Buffer out)
      throws IOException {
    if (size == 0) {
      return;
    }
    byte[] target = out.reserve(size);
    int at = out.size();
    int produced =
        switch (codec) {
          case UNCOMPRESSED -> {
            System.arraycopy(source, from, target, at, Math.min(length, size));
            yield length;
          }
          case ZSTD -> {
            if (zstdReader == null) {
              zstdReader = new ZstdDecompressCtx();
            }
            yield zstdReader.decompressByteArray(target, at, size, source, from, length);
          }
          // The native code trusts the length that the data claims.
          case SNAPPY ->
              Snappy.uncompressedLength(source, from, length) == size
                  ? Snappy.uncompress(source, from, length, target, at)
                  : -1;
          case GZIP, BROTLI -> {
            try (InputStream in = stream(codec, new ByteArrayInputStream(source, from, length))) {
              int read = in.readNBytes(target, at, size);
              yield in.read() < 0 ? read : -1;
            }
          }
          case LZ4_RAW -> new Lz4Decompressor().decompress(source, from, length, target, at, size);
          case LZ4 ->
              decompressFramed(new Lz4Decompressor(), source, from, length, target, at, size);
          case LZO ->
              decompressFramed(new LzoDecompressor(), source, from, length, target, at, size);
        };
    if (produced != size) {
      throw new IOException("a page does not decompress to the size in its header");
    }
    out.resize(at + size);
  }

  /** Whether {@link #stream} can decompress the start of a page without the rest. */
  public static boolean streams(CompressionCodec codec) {
    return codec != CompressionCodec.LZ4 && codec != CompressionCodec.LZO;
  }

  public static InputStream stream(CompressionCodec codec, InputStream compressed)
      throws IOException {
    return switch (codec) {
      case UNCOMPRESSED -> compressed;
      case ZSTD -> new ZstdInputStreamNoFinalizer(compressed);
      case SNAPPY -> new SnappyCompressorInputStream(compressed, STREAM_BYTES);
      case GZIP -> new GZIPInputStream(compressed, STREAM_BYTES);
      case LZ4_RAW -> new BlockLZ4CompressorInputStream(compressed);
      case BROTLI -> {
        Brotli4jLoader.ensureAvailability();
        yield new BrotliInputStream(compressed);
      }
      case LZ4, LZO -> throw new IllegalArgumentException(codec + " has no stream");
    };
  }

  private static void compressBlock(
      Compressor compressor, byte[] source, int from, int length, Buffer out) {
    int room = compressor.maxCompressedLength(length);
    out.resize(
        out.size()
            + compressor.compress(source, from, length, out.reserve(room), out.size(), room));
  }

  private static void compressFramed(Compressor compressor, byte[] source, int length, Buffer out) {
    for (int from = 0; from < length; from += HADOOP_BLOCK_BYTES) {
      int blockBytes = Math.min(HADOOP_BLOCK_BYTES, length - from);
      out.writeInt(Integer.reverseBytes(blockBytes));
      out.writeInt(0);
      int start = out.size();
      compressBlock(compressor, source, from, blockBytes, out);
      Buffer.putInt(out.data(), start - Integer.BYTES, Integer.reverseBytes(out.size() - start));
    }
  }

  /**
   * Hadoop writes blocks: a size, then compressed pieces after their lengths. Other writers used
   * the same codec id for one bare piece.
   */
  private static int decompressFramed(
      Decompressor decompressor,
      byte[] source,
      int from,
      int length,
      byte[] target,
      int at,
      int size) {
    ByteBuffer in = ByteBuffer.wrap(source, from, length);
    int firstBlock = in.remaining() < 2 * Integer.BYTES ? 0 : in.getInt(in.position());
    if (firstBlock <= 0
        || firstBlock > size
        || Integer.compareUnsigned(in.getInt(in.position() + Integer.BYTES), in.remaining()) > 0) {
      return decompressor.decompress(source, in.position(), in.remaining(), target, at, size);
    }
    int produced = 0;
    while (produced < size) {
      for (int blockEnd = produced + in.getInt(); produced < blockEnd; ) {
        int piece = in.getInt();
        produced +=
            decompressor.decompress(
                source, in.position(), piece, target, at + produced, size - produced);
        in.position(in.position() + piece);
      }
    }
    return produced;
  }

  @Override
  public void close() {
    if (zstdWriter != null) {
      zstdWriter.close();
    }
    if (zstdReader != null) {
      zstdReader.close();
    }
  }

  private static final class LeveledGzip extends GZIPOutputStream {
    LeveledGzip(OutputStream out, int level) throws IOException {
      super(out, STREAM_BYTES);
      def.setLevel(level);
    }
  }
}
