package dev.inlay.table.iceberg;

import dev.inlay.table.storage.LocalFileIO;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The numbered metadata files of a local table, and the atomic step from one to the next. */
record MetadataFolder(Path path) {
  static final String NAME = "metadata";

  /** Begins the name of a metadata file until it is published. */
  static final String DRAFT = ".inlay-draft";

  private static final String HINT = "version-hint.text";
  private static final String HINT_DRAFT = ".inlay-hint";
  private static final String SUFFIX = "(\\.gz)?\\.metadata\\.json(\\.gz)?";
  private static final Pattern BY_PATH = Pattern.compile("v(\\d{1,18})" + SUFFIX);
  private static final Pattern BY_CATALOG =
      Pattern.compile("(\\d{1,18})-\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}" + SUFFIX);

  static final Comparator<Version> AGE =
      Comparator.comparing(Version::catalogs)
          .thenComparing(Version::number)
          .thenComparing(Version::file);

  /** A metadata file; {@code catalogs} if its name shows that a catalog wrote it. */
  record Version(Path file, long number, boolean catalogs) {}

  /**
   * The newest file, or null if there is none. A catalog's files come first, since a table that is
   * registered with one starts counting anew. The version hint is not trusted: it may lag.
   */
  @Nullable Version newest() throws IOException {
    try (Stream<Path> files = Files.list(path)) {
      return files.flatMap(file -> Stream.ofNullable(parse(file))).max(AGE).orElse(null);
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

  /** Deletes the drafts of a commit that died or failed halfway, and brings the hint up to date. */
  void recover() throws IOException {
    for (String name : List.of(DRAFT + ".metadata.json", DRAFT + ".gz.metadata.json", HINT_DRAFT)) {
      Files.deleteIfExists(path.resolve(name));
    }
    Version newest = newest();
    Path hint = path.resolve(HINT);
    if (newest != null
        && Files.exists(hint)
        && !Files.readString(hint, StandardCharsets.ISO_8859_1)
            .strip()
            .equals(Long.toString(newest.number()))) {
      updateHint();
    }
  }

  /** Points the version hint, which some readers follow blindly, at the newest version. */
  void updateHint() throws IOException {
    Version newest = newest();
    if (newest != null && !newest.catalogs()) {
      Path hint = path.resolve(HINT);
      Path draft = Files.writeString(path.resolve(HINT_DRAFT), Long.toString(newest.number()));
      LocalFileIO.sync(draft);
      LocalFileIO.deleteChecksum(hint);
      Files.move(draft, hint, StandardCopyOption.ATOMIC_MOVE);
      // Hadoop may have written hint and checksum in between.
      LocalFileIO.deleteChecksum(hint);
    }
  }
}
