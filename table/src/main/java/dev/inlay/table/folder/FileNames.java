package dev.inlay.table.folder;

import dev.inlay.table.DataFile;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What names in a folder mean to the engines that read and write it. */
final class FileNames {
  static final String SUMMARY = "_metadata";

  private static final String USUAL_ENDING = ".parquet";
  private static final String PARQUET = "parquet|parq|pq";
  private static final String CODEC = "snappy|gz|gzip|zst|zstd|lz4|br|brotli";
  private static final Pattern SURELY_DATA = Pattern.compile("(?is).*\\.(" + PARQUET + ")");
  private static final Pattern PERHAPS_DATA =
      Pattern.compile("(?is)[^.]*|.*\\.(" + CODEC + "|c\\d{3}|encrypted)");
  private static final Pattern ENDING =
      Pattern.compile("(?i)(\\.(" + PARQUET + ")(\\.(" + CODEC + "))?)$");

  private FileNames() {}

  /** As in Spark, which lets a partition column start with an underscore. */
  static boolean isHidden(String name) {
    return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
  }

  /** Whether any part of a relative path is hidden. */
  static boolean liesHidden(String relative) {
    return Arrays.stream(relative.split("/", -1)).anyMatch(FileNames::isHidden);
  }

  /** Such a file must be Parquet, or the table is damaged. */
  static boolean isSurelyData(String name) {
    return name.endsWith(USUAL_ENDING) || SURELY_DATA.matcher(name).matches();
  }

  /**
   * Such a file is data if it starts like Parquet. Other endings ({@code .tmp}, {@code .bak}) mark
   * files whose rows a glob leaves out on purpose.
   */
  static boolean isPerhapsData(String name) {
    return PERHAPS_DATA.matcher(name).matches();
  }

  /** The ending that all these files share, which readers' globs look for, or else the usual. */
  static String commonEnding(List<DataFile> files) {
    List<String> endings = files.stream().map(file -> ending(file.name())).distinct().toList();
    return endings.size() == 1 ? endings.get(0) : USUAL_ENDING;
  }

  static String withEnding(String name, String ending) {
    return name.endsWith(USUAL_ENDING) ? name.substring(0, name.lastIndexOf('.')) + ending : name;
  }

  private static String ending(String name) {
    Matcher matcher = ENDING.matcher(name);
    return !name.endsWith(USUAL_ENDING) && matcher.find() ? matcher.group() : USUAL_ENDING;
  }

  /** The directory in which a job of Hadoop, Spark or Hive gathers files until it commits. */
  static boolean isWritersMark(String name) {
    return name.equals("_temporary")
        || name.startsWith(".spark-staging-")
        || name.startsWith(".hive-staging");
  }

  /** Hadoop's checksum file for a file. */
  static String checksumOf(String name) {
    return "." + name + ".crc";
  }

  /** Whether a file says nothing once it is out of the table. */
  static boolean isDisposable(String name) {
    return name.equals("_SUCCESS") || (name.startsWith(".") && name.endsWith(".crc"));
  }

  /** The column of a directory named {@code column=value}, or null for any other name. */
  static @Nullable String partitionColumn(String name) {
    int equals = name.indexOf('=');
    if (equals <= 0) {
      return null;
    }
    String column = name.substring(0, equals);
    try {
      return URLDecoder.decode(column.replace("+", "%2B"), StandardCharsets.UTF_8);
    } catch (IllegalArgumentException e) {
      return column;
    }
  }
}
