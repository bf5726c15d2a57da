package dev.inlay.cli.startup;

import com.github.luben.zstd.util.ZstdVersion;
import com.sun.jna.Platform;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import org.xerial.snappy.OSInfo;

/**
 * Unpacks the native libraries once, with the class-data archive. Left alone, each one copies
 * itself to the temporary directory in every run, which fails on a full disk and leaves the copy
 * behind when the run is killed. A library that is not found here still does that.
 */
public final class NativeLibraries {
  private static final String SNAPPY = System.mapLibraryName("snappyjava");
  private static final String ZSTD = System.mapLibraryName("zstd-jni");
  private static final String BROTLI = System.mapLibraryName("brotli");
  private static final String JNA =
      System.mapLibraryName("jnidispatch").replace(".dylib", ".jnilib");

  private NativeLibraries() {}

  /** Points the libraries at their copies, if the launcher names the build's folder. */
  public static void use() {
    String build = System.getProperty("inlay.build");
    if (build != null) {
      File folder = folder(build);
      point("org.xerial.snappy.lib.path", folder);
      point("jna.boot.library.path", folder);
      point("ZstdNativePath", new File(folder, ZSTD));
      point("brotli4j.library.path", new File(folder, BROTLI));
    }
  }

  private static void point(String property, File file) {
    if (file.canRead()) {
      System.getProperties().putIfAbsent(property, file.getPath());
    }
  }

  static void unpack(Path home) throws IOException {
    Path folder = Files.createDirectories(folder(home.toString()).toPath());
    copy(
        "/org/xerial/snappy/native/" + OSInfo.getNativeLibFolderPathForCurrentOS() + "/" + SNAPPY,
        folder.resolve(SNAPPY));
    copy("/com/sun/jna/" + Platform.RESOURCE_PREFIX + "/" + JNA, folder.resolve(JNA));
    String system =
        Platform.isMac() ? "darwin" : System.getProperty("os.name").toLowerCase(Locale.ROOT);
    copy(
        "/"
            + system
            + "/"
            + System.getProperty("os.arch")
            + "/"
            + System.mapLibraryName("zstd-jni-" + ZstdVersion.VERSION),
        folder.resolve(ZSTD));
    String platform = (Platform.isMac() ? "osx" : system) + "-" + Platform.ARCH.replace('-', '_');
    copy("/lib/" + platform + "/" + BROTLI, folder.resolve(BROTLI));
  }

  /** Machines of several kinds may share one build. */
  private static File folder(String build) {
    return new File(
        build, "native/" + System.getProperty("os.name") + "-" + System.getProperty("os.arch"));
  }

  /** A run that starts meanwhile must not load half a file. */
  private static void copy(String resource, Path file) throws IOException {
    try (InputStream library = NativeLibraries.class.getResourceAsStream(resource)) {
      if (library == null) {
        Files.deleteIfExists(file);
      } else {
        Path draft = file.resolveSibling("draft");
        Files.copy(library, draft, StandardCopyOption.REPLACE_EXISTING);
        // On a disk that is mounted noexec, the copy could not be loaded.
        if (draft.toFile().setExecutable(true, false) && Files.isExecutable(draft)) {
          Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } else {
          Files.delete(draft);
        }
      }
    }
  }
}
