package dev.inlay.table.folder;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListSet;
import org.jspecify.annotations.Nullable;

/** Walks a folder as engines do, in parallel, and tells its data files from everything else. */
final class FolderListing {
  private record Directory(Path path, Status status, @Nullable Directory parent) {
    boolean liesIn(Status other) {
      return (status.inode() == other.inode() && status.device() == other.device())
          || (parent != null && parent.liesIn(other));
    }
  }

  private final Objections objections;
  private final Map<Path, Status> files = new ConcurrentHashMap<>();
  private final Map<Path, Status> directories = new ConcurrentHashMap<>();
  private final ConcurrentSkipListSet<Path> strays = new ConcurrentSkipListSet<>();
  private final ConcurrentSkipListSet<Path> empties = new ConcurrentSkipListSet<>();
  private final ConcurrentSkipListSet<Path> marks = new ConcurrentSkipListSet<>();
  private final ConcurrentSkipListSet<Path> summaries = new ConcurrentSkipListSet<>();

  FolderListing(Path folder, Objections objections, int threads) throws IOException {
    this.objections = objections;
    List<Directory> level = List.of(new Directory(folder, Status.require(folder), null));
    while (!level.isEmpty()) {
      Queue<Directory> next = new ConcurrentLinkedQueue<>();
      Disk.inParallel(level, threads, directory -> list(directory, next));
      level = List.copyOf(next);
    }
  }

  /** The data files, with symbolic links followed. */
  Map<Path, Status> files() {
    return files;
  }

  /** The directories that hold data files. */
  Map<Path, Status> directories() {
    return directories;
  }

  private void list(Directory directory, Queue<Directory> next) throws IOException {
    if (directory.parent != null) {
      objections.inspectSubdirectory(directory.path);
      if (directory.status.device() != directory.parent.status.device()) {
        objections.add(Objections.Kind.MOUNT_POINT, Objections.toMountPoint(directory.path));
      }
    }
    for (String name : Disk.names(directory.path)) {
      Path path = directory.path.resolve(name);
      objections.inspectName(directory.path.toString(), name);
      if (FileNames.isWritersMark(name)) {
        marks.add(path);
      } else if (name.equals(FileNames.SUMMARY) && Summaries.isIn(directory.path)) {
        summaries.add(path);
      } else if (!FileNames.isHidden(name)) {
        visit(directory, path, name, next);
      }
    }
    if (directories.containsKey(directory.path)) {
      objections.requireWritable(directory.path);
      objections.requireWritable(directory.path.resolve(".."));
    }
  }

  private void visit(Directory directory, Path path, String name, Queue<Directory> next)
      throws IOException {
    boolean surelyData = FileNames.isSurelyData(name);
    Status own = Status.of(path, LinkOption.NOFOLLOW_LINKS);
    if (own == null) {
      if (surelyData || FileNames.isPerhapsData(name)) {
        throw LocalInput.changed(path);
      }
      return;
    }
    Status status = own.isLink() && Files.exists(path) ? Status.of(path) : own;
    if (status != null && status.isDirectory()) {
      if (!directory.liesIn(status)) {
        next.add(new Directory(path, status, directory));
      }
    } else if (status != null && status.isFile() && status.bytes() == 0) {
      empties.add(path);
      return;
    } else if (status != null
        && status.isFile()
        && (surelyData || (FileNames.isPerhapsData(name) && startsLikeParquet(path)))) {
      objections.inspectDataFile(path.toString(), name);
      files.put(path, status);
      directories.put(directory.path, directory.status);
    } else {
      strays.add(path);
      return;
    }
    if (own.isLink()) {
      objections.add(
          Objections.Kind.SYMBOLIC_LINK,
          path
              + " is a symbolic link, which a rewrite would break or cut."
              + Objections.USE_OUTPUT);
    }
  }

  static boolean startsLikeParquet(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      String magic = new String(in.readNBytes(4), StandardCharsets.ISO_8859_1);
      return magic.equals("PAR1") || magic.equals("PARE");
    } catch (NoSuchFileException e) {
      throw LocalInput.changed(file);
    }
  }

  List<String> notes() {
    List<String> notes = new ArrayList<>();
    note(notes, strays, "Files that are not Parquet data by name or content are left alone");
    note(notes, empties, "Files of zero bytes are left alone");
    note(notes, summaries, "A rewrite removes summary files, since it makes them false");
    note(
        notes,
        marks,
        "Nothing is committed beside or below the directory of a job that is writing");
    return notes;
  }

  private static void note(List<String> notes, ConcurrentSkipListSet<Path> paths, String text) {
    if (!paths.isEmpty()) {
      int more = paths.size() - 1;
      notes.add(text + ": " + paths.first() + (more == 0 ? "." : " and " + more + " more."));
    }
  }
}
