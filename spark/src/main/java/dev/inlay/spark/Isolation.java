package dev.inlay.spark;

import dev.inlay.spark.bridge.Executor;
import dev.inlay.spark.bridge.Program;
import dev.inlay.spark.bridge.Tasks;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.spark.SparkConf;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Loads Inlay and its libraries from the jars inside this one. They see the JDK and the bridge and
 * nothing else, so no version of Parquet, Hadoop or Iceberg beside Spark can clash with them.
 */
final class Isolation extends URLClassLoader {
  private static final String BRIDGE = Program.class.getPackageName() + ".";
  private static final String LIBRARIES = "lib/";

  static {
    registerAsParallelCapable();
  }

  private static @Nullable Isolation ofProcess;

  private final Path directory;

  private Isolation(Path directory) throws IOException {
    super("inlay", unpack(directory), getPlatformClassLoader());
    this.directory = directory;
  }

  /** Unpacks once, into a directory that Spark clears when the application ends. */
  static synchronized Isolation of(SparkConf conf) {
    if (ofProcess == null) {
      try {
        ofProcess =
            new Isolation(Files.createTempDirectory(Path.of(Utils.getLocalDir(conf)), "inlay"));
      } catch (IOException e) {
        throw new UncheckedIOException(
            "Cannot unpack Inlay's libraries: " + e + ". Check the free space in spark.local.dir.",
            e);
      }
    }
    return ofProcess;
  }

  static Path jar() {
    try {
      return Path.of(Isolation.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  private static URL[] unpack(Path directory) throws IOException {
    List<URL> jars = new ArrayList<>(List.of(jar().toUri().toURL()));
    try (ZipFile zip = new ZipFile(jar().toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (entry.getName().startsWith(LIBRARIES) && !entry.isDirectory()) {
          Path copy = directory.resolve(Path.of(entry.getName()).getFileName());
          try (InputStream library = zip.getInputStream(entry)) {
            Files.copy(library, copy);
          }
          jars.add(copy.toUri().toURL());
        }
      }
    }
    return jars.toArray(URL[]::new);
  }

  Path directory() {
    return directory;
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    return name.startsWith(BRIDGE)
        ? Program.class.getClassLoader().loadClass(name)
        : super.loadClass(name, resolve);
  }

  Program program() {
    return create(Program.class, "ClusterProgram");
  }

  Tasks tasks(Executor executor) {
    return create(Tasks.class, "ExecutorTasks", lend(Executor.class, executor));
  }

  private <T> T create(Class<T> type, String name, Object... arguments) {
    try {
      Class<?> isolated = loadClass("dev.inlay.spark.job." + name);
      return borrow(type, type.cast(isolated.getConstructors()[0].newInstance(arguments)));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This jar lacks a part of Inlay", e);
    }
  }

  /** For Spark's half to call an object of Inlay's. */
  <T> T borrow(Class<? super T> type, T target) {
    return within(this, type, target);
  }

  /** For Inlay's half to call an object of Spark's. */
  static <T> T lend(Class<? super T> type, T target) {
    return within(Isolation.class.getClassLoader(), type, target);
  }

  /** Libraries of both halves find classes by name, through the context of the calling thread. */
  @SuppressWarnings("unchecked") // The type is the raw form of T.
  private static <T> T within(ClassLoader context, Class<? super T> type, T target) {
    return (T)
        Proxy.newProxyInstance(
            Isolation.class.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              Thread thread = Thread.currentThread();
              ClassLoader outer = thread.getContextClassLoader();
              thread.setContextClassLoader(context);
              try {
                return method.invoke(target, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              } finally {
                thread.setContextClassLoader(outer);
              }
            });
  }
}
