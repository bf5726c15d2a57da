package dev.inlay.cli.startup;

import java.io.File;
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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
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
        Files.deleteIfExists(folder.resolve(NAME + "-aws.jsa"));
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

  /**
   * Java checks every jar of an archive at each start, so those for S3 get an archive of their own.
   */
  private static void make(Path jar, Path work, PrintStream err)
      throws IOException, InterruptedException {
    Path log = work.resolveSibling("class-archive.log");
    Files.deleteIfExists(log);
    String withAws = jar + File.pathSeparator + jar.resolveSibling("lib/aws/*");
    if (!make(jar.toString(), Training.class, NAME, work, log)
        || !make(withAws, S3Training.class, NAME + "-aws", work, log)) {
      err.println(
          "A class-data archive was not made, so Inlay will start more slowly. See " + log + ".");
    }
  }

  /** Archives the classes of this training and of those before it. */
  private static boolean make(String classPath, Class<?> training, String name, Path work, Path log)
      throws IOException, InterruptedException {
    Path loaded = work.resolve("loaded.txt");
    Path classes = work.resolve("classes.txt");
    Path draft = work.resolve("draft.jsa");
    if (!java(
        classPath,
        log,
        "-XX:DumpLoadedClassList=" + loaded,
        "-XX:TieredStopAtLevel=1",
        training.getName(),
        work.toString())) {
      return false;
    }
    // Later Javas number the classes, and the numbers of two lists would clash.
    Set<String> lines =
        new LinkedHashSet<>(Files.exists(classes) ? Files.readAllLines(classes) : List.of());
    Files.readAllLines(loaded).stream()
        .filter(line -> !line.contains(" source: "))
        .forEach(line -> lines.add(line.replaceFirst(" id: \\d+$", "")));
    Files.write(classes, lines);
    boolean dumped =
        java(
            classPath,
            log,
            "-Xshare:dump",
            "-XX:SharedClassListFile=" + classes,
            "-XX:SharedArchiveFile=" + draft);
    if (dumped) {
      Files.move(draft, work.resolveSibling(name + ".jsa"), StandardCopyOption.ATOMIC_MOVE);
    }
    return dumped;
  }

  private static boolean java(String classPath, Path log, String... arguments)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1g",
                "-XX:-UsePerfData",
                "-cp",
                classPath));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
            .start()
            .waitFor()
        == 0;
  }
}
