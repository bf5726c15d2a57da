package dev.inlay.table.delta;

import dev.inlay.table.InlayException;
import dev.inlay.table.Secrets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Why a table cannot be rewritten, each reason with its remedy. */
final class Refusals {
  private static final int NEWEST_WRITER = 7;
  private static final String ELSEWHERE = " Optimize it with the engine that writes it.";

  /** These concern a row's values, checkpoints or VACUUM, or are honoured in this package. */
  private static final Set<String> KEPT =
      Set.of(
          "allowColumnDefaults",
          "appendOnly",
          "changeDataFeed",
          "checkConstraints",
          "checkpointProtection",
          "clustering",
          "columnMapping",
          "deletionVectors",
          "domainMetadata",
          "generatedColumns",
          "identityColumns",
          "inCommitTimestamp",
          "invariants",
          "rowTracking",
          "timestampNtz",
          "typeWidening",
          "typeWidening-preview",
          "v2Checkpoint",
          "vacuumProtocolCheck",
          "variantShredding",
          "variantShredding-preview",
          "variantType",
          "variantType-preview");

  private Refusals() {}

  static List<String> ofProtocol(Version version) {
    List<String> refusals = new ArrayList<>(ofReading(version));
    if (version.writerVersion() > NEWEST_WRITER) {
      refusals.add(
          "The table needs writer version "
              + version.writerVersion()
              + " of Delta's protocol."
              + ELSEWHERE);
    }
    for (String feature : version.features()) {
      if (!KEPT.contains(feature) && !hidesCommits(feature)) {
        refusals.add(
            "The table has the feature " + feature + ", which Inlay cannot keep." + ELSEWHERE);
      }
    }
    if (version.features().contains("clustering")
        && !version.snapshot().getPhysicalClusteringColumns().orElse(List.of()).isEmpty()) {
      refusals.add(
          "The table has liquid clustering (the feature clustering), so Delta's OPTIMIZE and Inlay would keep rewriting each other's files. Hand it over with ALTER TABLE ... CLUSTER BY NONE, or use --output.");
    }
    String mirrors = "delta.universalFormat.enabledFormats";
    if (!version.property(mirrors, String::isEmpty, true)) {
      refusals.add(staleMirror("UniForm metadata", mirrors));
    }
    String manifests = "delta.compatibility.symlinkFormatManifest.enabled";
    if (version.isOn(manifests)) {
      refusals.add(staleMirror("symlink manifests", manifests));
    }
    return refusals;
  }

  /** Those that rule out a copy too. */
  static List<String> ofReading(Version version) {
    if (version.mapsWithoutFeature()) {
      return List.of(
          "The table maps its columns, but its protocol lacks the feature columnMapping, so engines disagree on what its files hold. Add that feature with the engine that writes it.");
    }
    return version.features().stream()
        .filter(Refusals::hidesCommits)
        .map(
            feature ->
                "The table has the feature "
                    + feature
                    + ", so its newest commits are known only to its catalog, or made elsewhere."
                    + ELSEWHERE)
        .toList();
  }

  /** Why engines may disagree on whether a listed file is live, or on its partition. */
  static Optional<String> ofFile(Columns columns, LogFile file) {
    if (file.path().startsWith("/")) {
      // Spark removes it as file:/..., which Kernel takes for another file.
      return Optional.of(
          "The log lists "
              + file.path()
              + " without a scheme, so Inlay cannot tell whether Spark has removed it."
              + ELSEWHERE);
    }
    Set<String> given = file.partitionValues().keySet();
    List<String> wanted =
        columns.partitions().stream().map(leaf -> leaf.physical().get(0)).toList();
    return given.containsAll(wanted) || wanted.containsAll(given)
        ? Optional.empty()
        : Optional.of(
            "The log gives "
                + Secrets.hide(file.path())
                + " partition values for "
                + given
                + " instead of "
                + wanted
                + "."
                + ELSEWHERE);
  }

  private static boolean hidesCommits(String feature) {
    return feature.matches("(catalog|coordinatedCommits|managedCommit|redirect).*");
  }

  private static String staleMirror(String mirror, String property) {
    return "The table keeps "
        + mirror
        + " ("
        + property
        + "), which would go on listing the replaced files."
        + ELSEWHERE;
  }

  static String outOfReach(String file) {
    return "The table's file "
        + Secrets.hide(file)
        + " lies on another kind of storage than its log."
        + ELSEWHERE;
  }

  static void throwIfAny(List<String> refusals) {
    if (!refusals.isEmpty()) {
      throw InlayException.refused(String.join(" ", refusals));
    }
  }
}
