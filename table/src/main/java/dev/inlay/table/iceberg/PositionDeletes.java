package dev.inlay.table.iceberg;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.storage.Failures;
import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.IOUtil;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/**
 * Reads position delete files and deletion vectors, and remembers which data files they name.
 * Thread-safe.
 */
final class PositionDeletes {
  private static final Schema COLUMNS =
      new Schema(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS);

  private final RowReader reader;
  private final Map<String, Set<String>> named = new ConcurrentHashMap<>();

  PositionDeletes(RowReader reader) {
    this.reader = reader;
  }

  /**
   * Gives each data file's location to {@code targets}, and its deleted positions to what that
   * returns.
   */
  void read(DeleteFile file, Function<String, LongConsumer> targets) {
    if (ContentFileUtil.isDV(file)) {
      readVector(file, targets.apply(file.referencedDataFile()));
      return;
    }
    Set<String> locations = new HashSet<>();
    var rows =
        new ObjLongConsumer<String>() {
          private @Nullable String location;
          private LongConsumer target = position -> {};

          @Override
          public void accept(String next, long position) {
            if (!next.equals(location)) {
              location = next;
              locations.add(next);
              target = targets.apply(next);
            }
            target.accept(position);
          }
        };
    reader.read(
        file,
        COLUMNS,
        Map.of(),
        row -> rows.accept(row.get(0, CharSequence.class).toString(), row.get(1, Long.class)));
    named.put(file.location(), locations);
  }

  private void readVector(DeleteFile file, LongConsumer target) {
    try (var in = reader.io().newInputFile(file.location()).newStream()) {
      byte[] bytes = new byte[Math.toIntExact(file.contentSizeInBytes())];
      in.seek(file.contentOffset());
      IOUtil.readFully(in, bytes, 0, bytes.length);
      PositionDeleteIndex.deserialize(bytes, file).forEach(target);
    } catch (IOException | RuntimeException e) {
      throw Failures.explain("read the deletion vector in " + file.location(), e);
    }
  }

  /**
   * Manifests tie a delete file that names several data files to its whole partition, so it takes a
   * look inside.
   */
  boolean names(DeleteFile file, String dataFile) {
    String only = ContentFileUtil.referencedDataFileLocation(file);
    if (only != null) {
      return only.equals(dataFile);
    } else if (!Deletes.isReadable(file)) {
      return true;
    } else if (!named.containsKey(file.location())) {
      read(file, location -> position -> {});
    }
    return requireNonNull(named.get(file.location())).contains(dataFile);
  }
}
