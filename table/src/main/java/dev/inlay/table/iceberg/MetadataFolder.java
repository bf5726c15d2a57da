package dev.inlay.table.iceberg;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The numbered metadata files of a local table, and the atomic step from one to the next. */
record MetadataFolder(Path path) {
  static final String NAME = "metadata";

  private static final String SUFFIX = "(\\.gz)?\\.metadata\\.json(\\.gz)?";
  private static final Pattern BY_PATH = Pattern.compile("v(\\d{1,18})" + SUFFIX);
  private static final Pattern BY_CATALOG =
      Pattern.compile("(\\d{1,18})-\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}" + SUFFIX);

  /** A metadata file; {@code catalogs} if its name shows that a catalog wrote it. */
  record Version(Path file, long number, boolean catalogs) {}

  /**
   * The newest file, or null if there is none. A catalog's files come first, since a table that is
   * registered with one starts counting anew. The version hint is not trusted: it may lag.
   */
  @Nullable Version newest() throws IOException {
    try (Stream<Path> files = Files.list(path)) {
      return files
          .flatMap(file -> Stream.ofNullable(parse(file)))
          .max(
              Comparator.comparing(Version::catalogs)
                  .thenComparing(Version::number)
                  .thenComparing(Version::file))
          .orElse(null);
    }
  }

  static @Nullable Version parse(Path file) {
    String name = String.valueOf(file.getFileName());
    boolean catalogs = !name.startsWith("v");
    Matcher matcher = (catalogs ? BY_CATALOG : BY_PATH).matcher(name);
    return matcher.matches() ? new Version(file, Long.parseLong(matcher.group(1)), catalogs) : null;
  }

  /**
   * Gives a finished file its name. A hard link fails if the name is taken, where a rename would
   * replace another writer's commit.
   */
  static void publish(Path finished, Path name) throws IOException {
    LocalFileIO.deleteChecksum(name);
    Files.createLink(name, finished);
  }

  /** Points the version hint, which some readers follow blindly, at the newest version. */
  void updateHint() throws IOException {
    Version newest = newest();
    if (newest != null && !newest.catalogs()) {
      Path hint = path.resolve("version-hint.text");
      Path draft = Files.writeString(path.resolve(".inlay-hint"), Long.toString(newest.number()));
      LocalFileIO.sync(draft);
      LocalFileIO.deleteChecksum(hint);
      Files.move(draft, hint, StandardCopyOption.ATOMIC_MOVE);
      // Hadoop may have written hint and checksum in between.
      LocalFileIO.deleteChecksum(hint);
    }
  }
}
