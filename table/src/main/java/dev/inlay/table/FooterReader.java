package dev.inlay.table;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;

/**
 * Reads footers and keeps the latest few, since scan, plan and rewrite each ask for them.
 * Thread-safe.
 */
public final class FooterReader {
  private static final int TAIL_BYTES = 8;
  private static final int MAX_FOOTER_BYTES = 100_000_000;
  private static final int SHARED_SCHEMAS = 64;

  /** Counted serialized; a parsed footer takes about ten times as much. */
  private static final long CACHE_BYTES =
      Math.min(Runtime.getRuntime().maxMemory() / 200, 32 << 20);

  private final Map<String, ParquetFooter> cache = new LinkedHashMap<>(16, 0.75f, true);
  private final Map<ByteBuffer, ParquetSchema> schemas = new ConcurrentHashMap<>();
  private long cachedBytes;

  /**
   * Returns the footer of a file. One path must mean one content for as long as this reader lives.
   *
   * @throws InlayException if the file is encrypted, damaged or not Parquet
   */
  public ParquetFooter read(String path, InputFile file) {
    synchronized (cache) {
      ParquetFooter cached = cache.get(path);
      if (cached != null) {
        return cached;
      }
    }
    ParquetFooter footer = parse(path, readBytes(path, file));
    remember(path, footer);
    return footer;
  }

  private void remember(String path, ParquetFooter footer) {
    synchronized (cache) {
      if (cache.put(path, footer) == null) {
        cachedBytes += footer.bytes();
      }
      Iterator<ParquetFooter> oldest = cache.values().iterator();
      while (cachedBytes > CACHE_BYTES && cache.size() > 1) {
        cachedBytes -= oldest.next().bytes();
        oldest.remove();
      }
    }
  }

  private static byte[] readBytes(String path, InputFile file) {
    try (SeekableInputStream in = file.newStream()) {
      long end = file.getLength() - TAIL_BYTES;
      byte[] tail = new byte[TAIL_BYTES];
      if (end > 0) {
        in.seek(end);
        in.readFully(tail);
      }
      String magic = new String(tail, Integer.BYTES, Integer.BYTES, StandardCharsets.ISO_8859_1);
      int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt();
      if (magic.equals("PARE")) {
        throw encrypted(path);
      } else if (!magic.equals("PAR1")) {
        throw InlayException.unreadable(
            path, "it has no Parquet footer, so it is truncated or not a Parquet file", null);
      } else if (length <= 0 || length > Math.min(end, MAX_FOOTER_BYTES)) {
        throw InlayException.unreadable(path, "its footer is corrupt or larger than 100 MB", null);
      }
      byte[] footer = new byte[length];
      in.seek(end - length);
      in.readFully(footer);
      return footer;
    } catch (IOException e) {
      throw InlayException.unreadable(path, String.valueOf(e.getMessage()), e);
    }
  }

  private ParquetFooter parse(String path, byte[] bytes) {
    try {
      FileMetaData metadata = Util.readFileMetaData(new ByteArrayInputStream(bytes));
      if (metadata.isSetEncryption_algorithm()) {
        throw encrypted(path);
      }
      ParquetSchema schema = schema(path, metadata, FooterBytes.schema(bytes));
      for (RowGroup group : metadata.getRow_groups()) {
        checkChunks(path, group, schema);
      }
      return new ParquetFooter(metadata, schema, bytes.length);
    } catch (InlayException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw InlayException.unreadable(path, "its footer is corrupt", e);
    }
  }

  private ParquetSchema schema(String path, FileMetaData metadata, byte[] serialized) {
    if (schemas.size() > SHARED_SCHEMAS) {
      schemas.clear();
    }
    return schemas.computeIfAbsent(
        ByteBuffer.wrap(serialized),
        key -> new ParquetSchema(path, metadata.getSchema(), serialized));
  }

  private static void checkChunks(String path, RowGroup group, ParquetSchema schema)
      throws IOException {
    if (group.getNum_rows() < 0 || group.getColumnsSize() != schema.leaves().size()) {
      throw new IOException("a row group contradicts the schema");
    }
    for (ParquetSchema.Leaf leaf : schema.leaves()) {
      ColumnChunk chunk = group.getColumns().get(leaf.index());
      if (chunk.isSetFile_path() && !chunk.getFile_path().isEmpty()) {
        throw InlayException.refused(
            path + " is a summary whose columns lie in other files. Take it out of the table.");
      } else if (!chunk.isSetMeta_data()
          || chunk.getMeta_data().getType() != leaf.element().getType()) {
        throw new IOException("a column chunk contradicts the schema");
      }
    }
  }

  private static InlayException encrypted(String path) {
    return InlayException.refused(
        path + " is encrypted, and Inlay holds no keys. Optimize a decrypted copy of the table.");
  }
}
