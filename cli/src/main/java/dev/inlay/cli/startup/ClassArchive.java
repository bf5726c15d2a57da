package dev.inlay.cli.startup;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Stores the classes that {@link Training} loads, parsed and verified. The archive fits one jar and
 * one Java version, which its name tells the launcher. Inlay works without it, so failing to make
 * one fails nothing.
 */
public final class ClassArchive {
  private static final String NAME = "inlay-" + System.getProperty("java.version");

  private ClassArchive() {}

  /** Takes the path of the jar. The build stores beside it; the launcher adds a cache folder. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path jar = Path.of(arguments[0]);
    if (arguments.length > 1) {
      cache(jar, Path.of(arguments[1]));
      return;
    }
    Path build = jar.resolveSibling("");
    try (DirectoryStream<Path> stale = Files.newDirectoryStream(build, "*.jsa")) {
      for (Path archive : stale) {
        Files.delete(archive);
      }
    }
    prepare(jar, build);
    // The launcher takes this file to mean that the build is complete, and compares the sources
    // with its time.
    Files.writeString(build.resolve("built"), Instant.now() + "\n");
  }

  /**
   * Of several that start together, one does the work. The stamp bears the jar's time, and is left
   * after a failure too, which would otherwise be repeated after every command.
   */
  private static void cache(Path jar, Path folder) throws IOException, InterruptedException {
    Path stamp = folder.resolve(NAME + ".stamp");
    FileTime jarTime = Files.getLastModifiedTime(jar);
    try (FileChannel lock =
        FileChannel.open(
            folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      if (lock.tryLock() == null
          || (Files.exists(stamp) && Files.getLastModifiedTime(stamp).equals(jarTime))) {
        return;
      }
      try {
        Files.deleteIfExists(folder.resolve(NAME + ".jsa"));
        prepare(jar, folder);
      } finally {
        Files.setLastModifiedTime(Files.writeString(stamp, ""), jarTime);
      }
    }
  }

  private static void prepare(Path jar, Path folder) throws IOException, InterruptedException {
    NativeLibraries.unpack(folder);
    Path work = folder.resolve("training");
    deleteTree(work);
    try {
      make(jar, Files.createDirectory(work), System.err);
    } finally {
      deleteTree(work);
    }
  }

  private static void deleteTree(Path root) throws IOException {
    if (Files.exists(root)) {
      try (Stream<Path> files = Files.walk(root)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  private static void make(Path jar, Path work, PrintStream err)
      throws IOException, InterruptedException {
    Path log = work.resolveSibling("class-archive.log");
    Path classes = work.resolve("classes.txt");
    Path draft = work.resolve("draft.jsa");
    Files.deleteIfExists(log);
    if (java(
            jar,
            log,
            "-XX:DumpLoadedClassList=" + classes,
            "-XX:TieredStopAtLevel=1",
            Training.class.getName(),
            work.toString())
        && java(
            jar,
            log,
            "-Xshare:dump",
            "-XX:SharedClassListFile=" + classes,
            "-XX:SharedArchiveFile=" + draft)) {
      Files.move(draft, work.resolveSibling(NAME + ".jsa"), StandardCopyOption.ATOMIC_MOVE);
    } else {
      err.println(
          "No class-data archive was made, so Inlay will start more slowly. See " + log + ".");
    }
  }

  private static boolean java(Path jar, Path log, String... arguments)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1g",
                "-XX:-UsePerfData",
                "-cp",
                jar.toString()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
            .start()
            .waitFor()
        == 0;
  }
}
