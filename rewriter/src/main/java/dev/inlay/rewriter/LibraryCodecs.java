package dev.inlay.rewriter;

import dev.inlay.rewriter.column.Buffer;
import dev.inlay.rewriter.column.Codecs;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/**
 * Lends parquet-java the decompressors: its own need Hadoop's set-up, which is slow, and lack
 * Brotli and LZO.
 */
record LibraryCodecs(Codecs codecs) implements CompressionCodecFactory {
  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName name) {
    return new BytesInputDecompressor() {
      @Override
      public BytesInput decompress(BytesInput bytes, int size) throws IOException {
        Buffer compressed = new Buffer();
        bytes.writeAllTo(compressed);
        Buffer page = new Buffer();
        codecs.decompress(
            name.getParquetCompressionCodec(), compressed.data(), 0, compressed.size(), size, page);
        return BytesInput.from(page.data(), 0, size);
      }

      @Override
      public void decompress(ByteBuffer input, int compressedSize, ByteBuffer output, int size)
          throws IOException {
        output.put(
            decompress(BytesInput.from(input.slice().limit(compressedSize)), size)
                .toInputStream()
                .slice(size));
      }

      @Override
      public void release() {}
    };
  }

  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName name) {
    throw new UnsupportedOperationException("parquet-java only reads here");
  }

  @Override
  public void release() {}
}
