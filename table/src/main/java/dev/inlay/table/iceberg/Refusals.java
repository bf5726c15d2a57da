package dev.inlay.table.iceberg;

import dev.inlay.table.InlayException;
import dev.inlay.table.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.transforms.UnknownTransform;

/** Collects the reasons why a table cannot be rewritten exactly. Thread-safe. */
final class Refusals {
  static final String ENCRYPTED =
      "The table is encrypted, and Inlay holds no keys. Optimize a decrypted copy.";

  private static final String LEFT_ALONE = "Left as they are, and out of all figures: ";
  private static final String WITH_SPARK = " for example with Spark's rewrite_data_files.";

  /** A kind of file that stands in the way. */
  private enum Obstacle {
    ENCRYPTED_FILES("are encrypted", "Inlay holds no keys; optimize a decrypted copy."),
    OTHER_FORMAT("are not Parquet", "To optimize them too, convert them first," + WITH_SPARK),
    LOST_SPEC(
        "follow an older partition spec with a dropped column or an unknown transform",
        "To optimize them too, bring them to the current one first," + WITH_SPARK),
    UNREADABLE_DELETES(
        "hold deletes and are ORC or encrypted", "Merge those into the data first," + WITH_SPARK),
    REMOTE("are not on a local disk", "Rewrite the table with an engine that reaches them."),
    LISTED_TWICE(
        "are listed more than once", "Their rows count twice; remove the repeated entries first.");

    private final String finding;
    private final String remedy;

    Obstacle(String finding, String remedy) {
      this.finding = finding;
      this.remedy = remedy;
    }

    /** Such files stay as they are, and do not stand in the way of the others. */
    boolean isLeftAlone() {
      return this == OTHER_FORMAT || this == LOST_SPEC;
    }

    String describe(Found found) {
      return "Some files "
          + finding
          + " ("
          + found.files
          + ", such as "
          + found.example
          + "). "
          + remedy;
    }
  }

  private record Found(int files, String example) {
    Found plus(Found other) {
      return new Found(
          files + other.files, example.compareTo(other.example) <= 0 ? example : other.example);
    }
  }

  private final Home home;
  private final TableMetadata metadata;
  private final Map<Obstacle, Found> found = new ConcurrentSkipListMap<>();

  private volatile boolean olderSpec;

  Refusals(Home home, TableMetadata metadata) {
    this.home = home;
    this.metadata = metadata;
  }

  static boolean isEncrypted(TableMetadata metadata) {
    return metadata.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY);
  }

  /** Reasons against any commit at all. */
  static List<String> toCommit(Home home, TableMetadata metadata) {
    List<String> reasons = new ArrayList<>(home.refusals(metadata));
    if (isEncrypted(metadata)) {
      reasons.add(ENCRYPTED);
    }
    if (metadata.formatVersion() > 3) {
      reasons.add(
          "The table has format version "
              + metadata.formatVersion()
              + ", which Inlay does not write. Use the engine that wrote it.");
    }
    return reasons;
  }

  /** Reasons against a rewrite that the metadata file alone shows. */
  static List<String> toRewrite(Home home, TableMetadata metadata) {
    List<String> reasons = toCommit(home, metadata);

    for (PartitionField field : metadata.spec().fields()) {
      if (field.transform() instanceof UnknownTransform) {
        reasons.add(
            "The table is partitioned by "
                + field.transform()
                + ", which Inlay does not know. Use the engine that wrote it.");
      }
    }
    try {
      String data =
          LocationProviders.locationsFor(metadata.location(), metadata.properties())
              .newDataLocation("");
      if (!home.reaches(data)) {
        reasons.add(
            "New files belong in "
                + data
                + ", which is not on a local disk. Change write.data.path, or use an engine that reaches it.");
      }
    } catch (IllegalArgumentException e) {
      reasons.add("Inlay cannot tell where new files belong: " + e.getMessage());
    }
    return reasons;
  }

  static void throwIfAny(List<String> reasons) {
    if (!reasons.isEmpty()) {
      throw InlayException.refused(String.join(" ", reasons));
    }
  }

  void inspect(DeleteFile file) {
    addIf(!Deletes.isReadable(file), Obstacle.UNREADABLE_DELETES, file.location());
    addIf(!home.reaches(file.location()), Obstacle.REMOTE, file.location());
  }

  /** Returns false if the file is left alone. */
  boolean inspect(org.apache.iceberg.DataFile file) {
    boolean older = file.specId() != metadata.defaultSpecId();
    boolean lost = older && isLost(metadata.spec(file.specId()));
    addIf(file.keyMetadata() != null, Obstacle.ENCRYPTED_FILES, file.location());
    addIf(file.format() != FileFormat.PARQUET, Obstacle.OTHER_FORMAT, file.location());
    addIf(lost, Obstacle.LOST_SPEC, file.location());
    addIf(!home.reaches(file.location()), Obstacle.REMOTE, file.location());
    if (older && !lost) {
      olderSpec = true;
    }
    return file.format() == FileFormat.PARQUET && !lost;
  }

  /** Whether a spec's partition values can no longer be read and written. */
  static boolean isLost(PartitionSpec spec) {
    return spec.fields().stream()
        .anyMatch(
            field ->
                field.transform() instanceof UnknownTransform
                    || (!field.transform().isVoid()
                        && spec.schema().findField(field.sourceId()) == null));
  }

  boolean canReadDeletes() {
    return !found.containsKey(Obstacle.UNREADABLE_DELETES);
  }

  void listedTwice(String location) {
    addIf(true, Obstacle.LISTED_TWICE, location);
  }

  private void addIf(boolean applies, Obstacle obstacle, String location) {
    if (applies) {
      found.merge(obstacle, new Found(1, location), Found::plus);
    }
  }

  List<String> all() {
    List<String> reasons = toRewrite(home, metadata);
    found.forEach(
        (obstacle, files) -> {
          if (!obstacle.isLeftAlone()) {
            reasons.add(obstacle.describe(files));
          }
        });
    return List.copyOf(reasons);
  }

  List<String> notes() {
    List<String> notes = new ArrayList<>();
    found.forEach(
        (obstacle, files) -> {
          if (obstacle.isLeftAlone()) {
            notes.add(LEFT_ALONE + obstacle.describe(files));
          }
        });
    if (olderSpec) {
      notes.add(
          "Files of an older partition spec are laid out within their own partitions, unless --partition-by moves them.");
    }
    return List.copyOf(notes);
  }

  /** A copy of the table would lack the files that are left alone. */
  static List<String> toCopy(Snapshot snapshot) {
    return Stream.concat(
            snapshot.refusals().stream(),
            snapshot.notes().stream()
                .filter(note -> note.startsWith(LEFT_ALONE))
                .map(note -> note.substring(LEFT_ALONE.length())))
        .toList();
  }
}
