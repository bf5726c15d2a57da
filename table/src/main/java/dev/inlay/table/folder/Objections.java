package dev.inlay.table.folder;

import dev.inlay.table.InlayException;
import dev.inlay.table.TableLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Collects why a folder must not be rewritten, with one example of each kind. Thread-safe. */
final class Objections {
  static final String USE_OUTPUT = " Use --output to write a new table instead.";

  private static final String UUID = "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";
  private static final Pattern BUCKET =
      Pattern.compile("part-\\d+-" + UUID + "_\\d{5}\\..*|.*_bucket-\\d{5}.*|\\d{5}_0_part-.*");

  /** Hive numbers the files of a table without buckets the same way. */
  private static final Pattern HIVE_NUMBER_ABOVE_ZERO =
      Pattern.compile("(?!0+_)0\\d{5}_\\d+([_.].*)?");

  private static final Pattern TRANSACTIONAL =
      Pattern.compile(
          "(base|(delete_)?delta)_\\d{7,}(_v?\\d+)*|_orc_acid_version|\\.hoodie_partition_metadata.*"
              + "|_(started|committed)_\\d+");
  private static final Pattern CATALOGUED =
      Pattern.compile(
          "(inlay-.*\\.iceberg|\\d{5}-\\d+-" + UUID + "|ducklake-" + UUID + ").*\\.parquet");

  /** Whether a kind also rules out a copy, whose rows or their meaning would be wrong. */
  enum Kind {
    LOG(true),
    TRANSACTIONAL(true),
    ORDERED_CATEGORIES(true),
    CATALOGUED(false),
    BUCKETS(false),
    OTHER_TABLE(false),
    SYMBOLIC_LINK(false),
    MOUNT_POINT(false),
    READ_ONLY(false),
    IN_USE(false);

    private final boolean againstCopy;

    Kind(boolean againstCopy) {
      this.againstCopy = againstCopy;
    }
  }

  private final Map<Kind, String> reasons = new ConcurrentSkipListMap<>();

  /** Those that a folder's place gives, without looking inside it. */
  static Objections toPlace(Path folder, StateDirectory state) throws IOException {
    Objections objections = new Objections();
    objections.add(Kind.LOG, toLogAtOrAbove(folder));
    Path parent = state.root().getParent();
    if (parent == null || Status.require(parent).device() != Status.require(folder).device()) {
      objections.add(Kind.MOUNT_POINT, toMountPoint(state.root()));
    } else {
      objections.requireWritable(parent);
    }
    for (Path outer = parent; outer != null; outer = outer.getParent()) {
      if (new StateDirectory(outer).path().toFile().exists()) {
        objections.add(
            Kind.OTHER_TABLE,
            folder + " lies inside " + outer + ", which Inlay optimizes. Name that as the table.");
      }
    }
    return objections;
  }

  /** Null unless a table with a log has its root in this directory or above it. */
  static @Nullable String toLogAtOrAbove(Path directory) {
    for (Path at = directory; at != null; at = at.getParent()) {
      String reason = toLog(at);
      if (reason != null) {
        return at.equals(directory) ? reason : directory + " is part of another table. " + reason;
      }
    }
    return null;
  }

  private static @Nullable String toLog(Path directory) {
    TableLog log = TableLog.of(directory);
    return log == null ? null : toLog(directory.toString(), log);
  }

  static String toLog(String directory, TableLog log) {
    return directory
        + " is "
        + log.description()
        + ", whose log says which files are live. "
        + (log == TableLog.ICEBERG
            ? "Name it as the table: --table " + directory
            : "Compact it with the engine that writes it.");
  }

  static String toMountPoint(Path directory) {
    return directory
        + " is a mount point or holds one, so it cannot be exchanged with a directory beside the table."
        + USE_OUTPUT;
  }

  void inspectSubdirectory(Path directory) {
    add(Kind.LOG, toLog(directory));
  }

  /** For every entry, hidden ones too. */
  void inspectName(String directory, String name) {
    if (StateDirectory.isName(name)) {
      add(
          Kind.OTHER_TABLE,
          directory
              + "/"
              + name
              + " shows that this folder holds a table of its own. Name one table at a time.");
    } else if (TRANSACTIONAL.matcher(name).matches()) {
      add(
          Kind.TRANSACTIONAL,
          directory
              + "/"
              + name
              + " belongs to a Hive ACID, Hudi or Databricks transactional table, where not every"
              + " file is live. Compact it with the engine that writes it.");
    }
  }

  void inspectDataFile(String file, String name) {
    if (BUCKET.matcher(name).matches() || HIVE_NUMBER_ABOVE_ZERO.matcher(name).matches()) {
      add(
          Kind.BUCKETS,
          file
              + " is named like a file of a bucketed table, where the name says which rows it holds."
              + USE_OUTPUT);
    } else if (CATALOGUED.matcher(name).matches()) {
      add(
          Kind.CATALOGUED,
          file
              + " is named like a data file of Iceberg or DuckLake, whose metadata may lie elsewhere."
              + " Name that table, or if these are copies, use --output to write a new table.");
    }
  }

  void requireWritable(Path directory) {
    if (!Files.isWritable(directory) && Files.exists(directory)) {
      add(
          Kind.READ_ONLY,
          "A commit needs to write to " + directory + ", and may not." + USE_OUTPUT);
    }
  }

  /** The least reason of a kind is kept, so that the report does not depend on timing. */
  void add(Kind kind, @Nullable String reason) {
    if (reason != null) {
      reasons.merge(kind, reason, (a, b) -> a.compareTo(b) <= 0 ? a : b);
    }
  }

  /** Where no copy would help, reasons that suggest one are left out. */
  List<String> all() {
    List<String> againstCopy = matching(true);
    return againstCopy.isEmpty() ? matching(false) : againstCopy;
  }

  List<String> matching(boolean againstCopy) {
    return reasons.entrySet().stream()
        .filter(reason -> reason.getKey().againstCopy == againstCopy)
        .map(Map.Entry::getValue)
        .toList();
  }

  static void throwIfAny(List<String> reasons) {
    if (!reasons.isEmpty()) {
      throw InlayException.refused(String.join(" ", reasons));
    }
  }
}
