package dev.inlay.table.iceberg;

import dev.inlay.table.InlayException;
import dev.inlay.table.Parallel;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PartitionUtil;
import org.apache.iceberg.util.StructLikeMap;
import org.jspecify.annotations.Nullable;

/**
 * The equality delete files of one partition, or of the whole table, that compare the same columns.
 *
 * <p>They share one map from key to the latest sequence number that deletes it, so a data file is
 * read once however many apply. If the keys outgrow their memory, it is read once for each mapful.
 */
final class EqualityDeletes {
  private static final int ENTRY_BYTES = 160;
  private static final int VALUE_BYTES = 64;

  private final Schema columns;
  private final Map<String, DeleteFile> deleteFiles = new HashMap<>();
  private final List<FileScanTask> dataFiles = new ArrayList<>();
  private final StructLikeMap<Long> latest;
  private long heldBytes;

  /** Takes the positions of the deleted rows of a data file. */
  interface Sink {
    void add(String dataFile, org.roaringbitmap.RoaringBitmap positions);
  }

  EqualityDeletes(TableMetadata metadata, DeleteFile first) {
    columns = columns(metadata, first);
    latest = StructLikeMap.create(columns.asStruct());
  }

  /** A key column may have been dropped since, so each comes from the newest schema that has it. */
  private static Schema columns(TableMetadata metadata, DeleteFile file) {
    Set<Integer> ids = Set.copyOf(file.equalityFieldIds());
    List<Schema> schemas = new ArrayList<>(metadata.schemas());
    schemas.add(metadata.schema());
    Map<Integer, Types.NestedField> fields = new TreeMap<>();
    for (Schema schema : schemas) {
      for (Types.NestedField field : TypeUtil.select(schema, ids).columns()) {
        fields.merge(
            field.fieldId(),
            Types.NestedField.from(field).withName("key" + field.fieldId()).build(),
            (older, newer) -> ids(newer).containsAll(ids(older)) ? newer : older);
      }
    }
    Schema columns = new Schema(List.copyOf(fields.values()));
    if (!ids.stream().allMatch(id -> columns.findField(id) != null)) {
      throw InlayException.refused(
          file.location()
              + " deletes by a column that no schema of the table has. Merge it into the data with the engine that wrote it.");
    }
    return columns;
  }

  private static Set<Integer> ids(Types.NestedField field) {
    return TypeUtil.indexById(Types.StructType.of(field)).keySet();
  }

  /** All pairs with one data file come in a row. */
  void add(DeleteFile deletes, FileScanTask data) {
    deleteFiles.putIfAbsent(deletes.location(), deletes);
    if (dataFiles.isEmpty()
        || !dataFiles.get(dataFiles.size() - 1).file().location().equals(data.file().location())) {
      dataFiles.add(data);
    }
  }

  void apply(RowReader reader, long memoryBytes, int threads, Sink sink) {
    for (DeleteFile file : deleteFiles.values()) {
      reader.read(
          file,
          columns,
          Map.of(),
          key -> {
            Long known = latest.get(key);
            if (known == null || known < file.dataSequenceNumber()) {
              latest.put(key, file.dataSequenceNumber());
            }
            heldBytes += known == null ? ENTRY_BYTES + bytes(key) : 0;
            if (heldBytes > memoryBytes) {
              match(reader, threads, sink);
            }
          });
    }
    match(reader, threads, sink);
  }

  private static long bytes(@Nullable Object value) {
    if (value instanceof StructLike struct) {
      return IntStream.range(0, struct.size())
          .mapToLong(at -> VALUE_BYTES + bytes(struct.get(at, Object.class)))
          .sum();
    }
    return value instanceof CharSequence text
        ? 2L * text.length()
        : value instanceof ByteBuffer binary ? binary.capacity() : 0;
  }

  private void match(RowReader reader, int threads, Sink sink) {
    Parallel.run(
        latest.isEmpty() ? 0 : dataFiles.size(),
        threads,
        (worker, at) -> {
          var file = dataFiles.get(at).file();
          var positions = new org.roaringbitmap.RoaringBitmap();
          int[] position = {0};
          reader.read(
              file,
              columns,
              PartitionUtil.constantsMap(dataFiles.get(at)),
              row -> {
                Long deletedAt = latest.get(row);
                if (deletedAt != null && deletedAt > file.dataSequenceNumber()) {
                  positions.add(position[0]);
                }
                position[0]++;
              });
          sink.add(file.location(), positions);
        });
    latest.clear();
    heldBytes = 0;
  }
}
