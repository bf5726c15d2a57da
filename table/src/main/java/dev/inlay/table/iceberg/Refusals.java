package dev.inlay.table.iceberg;

import dev.inlay.table.InlayException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.transforms.UnknownTransform;

/** Collects the reasons why a table cannot be rewritten exactly. Thread-safe. */
final class Refusals {
  static final String ENCRYPTED =
      "The table is encrypted, and Inlay holds no keys. Optimize a decrypted copy.";

  private static final String WITH_SPARK = " for example with Spark's rewrite_data_files.";

  /** A kind of file that stands in the way. */
  private enum Obstacle {
    ENCRYPTED_FILES("are encrypted", "Inlay holds no keys; optimize a decrypted copy."),
    OTHER_FORMAT("are not Parquet", "Convert them first," + WITH_SPARK),
    OLDER_SPEC(
        "follow an older partition spec", "Bring them to the current one first," + WITH_SPARK),
    REMOTE("are not on a local disk", "Rewrite the table with an engine that reaches them."),
    LISTED_TWICE(
        "are listed more than once", "Their rows count twice; remove the repeated entries first.");

    private final String finding;
    private final String remedy;

    Obstacle(String finding, String remedy) {
      this.finding = finding;
      this.remedy = remedy;
    }

    String describe(Found found) {
      return "Some data files "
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
  private volatile boolean deletes;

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
    if (metadata.formatVersion() == 3) {
      reasons.add(
          "The table has format version 3, whose row ids a rewrite by Inlay would not keep. Rewrite it with an engine that does,"
              + WITH_SPARK);
    }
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

  void inspect(ManifestFile manifest) {
    if (manifest.content() == ManifestContent.DELETES && Manifests.hasLiveFiles(manifest)) {
      deletes = true;
    }
  }

  void inspect(org.apache.iceberg.DataFile file) {
    addIf(file.keyMetadata() != null, Obstacle.ENCRYPTED_FILES, file.location());
    addIf(file.format() != FileFormat.PARQUET, Obstacle.OTHER_FORMAT, file.location());
    addIf(file.specId() != metadata.defaultSpecId(), Obstacle.OLDER_SPEC, file.location());
    addIf(!home.reaches(file.location()), Obstacle.REMOTE, file.location());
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
    if (deletes) {
      reasons.add(
          "The table has delete files, which Inlay does not apply. Merge them into the data first, for example"
              + " with Spark's rewrite_data_files, delete-file-threshold 1 and remove-dangling-deletes.");
    }
    found.forEach((obstacle, files) -> reasons.add(obstacle.describe(files)));
    return List.copyOf(reasons);
  }

  /** How the obstacles distort a scan's figures. */
  List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (deletes) {
      notes.add("Row counts include the rows that delete files remove.");
    }
    if (found.containsKey(Obstacle.OTHER_FORMAT)) {
      notes.add("Data files that are not Parquet are left out of all figures.");
    }
    return List.copyOf(notes);
  }
}
