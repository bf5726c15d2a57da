package dev.inlay.table.storage;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.InlayException;
import dev.inlay.table.Parallel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Local files without Hadoop's FileSystem, which is slow to start. A location is not a URI: spaces
 * and percent signs in it stand for themselves.
 */
public final class LocalFileIO implements FileIO {
  private static final long serialVersionUID = 1;
  private static final Pattern LOCAL_SCHEME = Pattern.compile("^file:(//(localhost)?(?=/))?");
  private static final Pattern ANY_SCHEME = Pattern.compile("^[a-zA-Z][a-zA-Z0-9+.-]*:/");

  private final String from;
  private final String to;

  public LocalFileIO() {
    this("", "");
  }

  /** For a table that was moved or copied: reads what lay in one folder from the other. */
  public LocalFileIO(String from, String to) {
    this.from = withoutScheme(from) + "/";
    this.to = to + "/";
  }

  private static String withoutScheme(String location) {
    return LOCAL_SCHEME.matcher(location).replaceFirst("");
  }

  private String relocate(String location) {
    String path = withoutScheme(location);
    return path.startsWith(from) ? to + path.substring(from.length()) : path;
  }

  public boolean reaches(String location) {
    return location.startsWith("/") || !ANY_SCHEME.matcher(relocate(location)).find();
  }

  public Path path(String location) {
    if (!reaches(location)) {
      throw InlayException.refused(
          location
              + " is not on a local disk. Inlay reads local tables only; run it on a local copy.");
    }
    try {
      return Path.of(relocate(location));
    } catch (InvalidPathException e) {
      throw InlayException.failed(
          "Cannot name the file " + location + " in this locale. Set LC_ALL=C.UTF-8 and run again.",
          e);
    }
  }

  @Override
  public InputFile newInputFile(String location) {
    return new LocalFile(location, path(location));
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new LocalFile(location, path(location));
  }

  /** Also deletes the checksum that Hadoop keeps beside a file, which would fail its successor. */
  @Override
  public void deleteFile(String location) {
    try {
      Path path = path(location);
      Files.deleteIfExists(path);
      deleteChecksum(path);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void deleteChecksum(Path file) throws IOException {
    Files.deleteIfExists(file.resolveSibling("." + file.getFileName() + ".crc"));
  }

  /** Flushes a file, or a folder's entries, to the disk. */
  public static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
      channel.force(true);
    }
  }

  /** Flushes files and the folders above them, up to the root if there is one. */
  public void flush(Collection<String> locations, @Nullable Path root, int threads) {
    // A folder made for a file is itself an entry in the folder above.
    Set<Path> paths = new LinkedHashSet<>();
    for (String location : locations) {
      Path path = path(location).toAbsolutePath();
      paths.add(path);
      do {
        path = path.getParent();
      } while (path != null
          && Files.isWritable(path)
          && Files.isReadable(path)
          && paths.add(path)
          && !path.equals(root));
    }
    List<Path> list = List.copyOf(paths);
    Parallel.run(
        list.size(),
        threads,
        (worker, index) -> {
          try {
            sync(list.get(index));
          } catch (IOException e) {
            throw Failures.explain("flush " + list.get(index) + " to the disk", e);
          }
        });
  }

  /** Refuses the folder of this file unless hard links can be made in it. */
  public static void checkHardLinks(Path existing) throws IOException {
    Path link = existing.resolveSibling(".inlay-probe");
    Files.deleteIfExists(link);
    try {
      Files.delete(Files.createLink(link, existing));
    } catch (IOException | UnsupportedOperationException e) {
      if (InlayException.isDiskTrouble(Failures.reason(e))) {
        throw e;
      }
      throw InlayException.refused(
          "An atomic commit needs a hard link in "
              + existing.getParent()
              + ", and making one failed: "
              + Failures.reason(e)
              + ". Run as a user who may write there, on a file system that has hard links.");
    }
  }

  private record LocalFile(String location, Path path) implements InputFile, OutputFile {
    @Override
    public long getLength() {
      try {
        return Files.size(path);
      } catch (NoSuchFileException e) {
        throw new NotFoundException("%s is missing", path);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public SeekableInputStream newStream() {
      return org.apache.iceberg.Files.localInput(path.toFile()).newStream();
    }

    @Override
    public boolean exists() {
      return Files.exists(path);
    }

    @Override
    public PositionOutputStream create() {
      try {
        Files.createDirectories(requireNonNull(path.toAbsolutePath().getParent()));
        return new LocalStream(Files.newOutputStream(path, StandardOpenOption.CREATE_NEW));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    /** A table's files are written once. */
    @Override
    public PositionOutputStream createOrOverwrite() {
      return create();
    }

    @Override
    public InputFile toInputFile() {
      return this;
    }
  }
}
