package dev.inlay.table.folder;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.NativeLong;
import com.sun.jna.Platform;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The system calls that Java lacks, for Linux and macOS. Loading this class loads JNA. */
final class Posix {
  private static final int NO_SUCH_FILE = 2;
  private static final int EXISTS = 17;

  /** The limit of Linux, for one attribute's value and for the list of names alike. */
  private static final int ATTRIBUTE_BYTES = 1 << 16;

  private static final Charset FILE_NAMES = Charset.forName(System.getProperty("sun.jnu.encoding"));
  private static final NativeLibrary LIBC = load();

  private Posix() {}

  private static NativeLibrary load() {
    // Without a search path JNA would start ldconfig to compose one.
    System.getProperties().putIfAbsent("jna.platform.library.path", "");
    // For a user without a home, JNA would unpack itself below the working directory.
    if (!Path.of(System.getProperty("user.home")).isAbsolute()) {
      System.getProperties().putIfAbsent("jna.tmpdir", System.getProperty("java.io.tmpdir"));
    }
    return NativeLibrary.getInstance(Platform.C_LIBRARY_NAME);
  }

  /** Gives each of two directories the other's name, atomically. */
  static void exchange(Path one, Path other) throws IOException {
    rename(one, other, /* RENAME_EXCHANGE */ 2, /* RENAME_SWAP */ 2);
  }

  /** Renames atomically, unless the new name is taken. */
  static void renameNew(Path from, Path to) throws IOException {
    rename(from, to, /* RENAME_NOREPLACE */ 1, /* RENAME_EXCL */ 4);
  }

  /** Paths are absolute, so the directory descriptors are not looked at. */
  private static void rename(Path from, Path to, int linuxFlag, int macFlag) throws IOException {
    check(
        Platform.isMac()
            ? call("renamex_np", text(from), text(to), macFlag)
            : call("renameat2", 0, text(from), 0, text(to), linuxFlag),
        from,
        to);
  }

  /** Makes a hard link. Java's own would follow a symbolic link on macOS. */
  static void link(Path existing, Path link) throws IOException {
    check(call("linkat", 0, text(existing), 0, text(link), 0), existing, link);
  }

  /** Makes the access lists equal, and with {@code all} the other extended attributes too. */
  static void copyAttributes(Path from, Path to, boolean all) throws IOException {
    if (Platform.isMac()) {
      int flags = /* COPYFILE_ACL */ 1 | (all ? /* COPYFILE_XATTR */ 4 : 0);
      check(call("copyfile", text(from), text(to), new NativeLong(0), flags), from, to);
      return;
    }
    Map<String, byte[]> wanted = attributes(from, all);
    Map<String, byte[]> present = attributes(to, all);
    for (String name : present.keySet()) {
      if (!wanted.containsKey(name) && name.startsWith("system.posix_acl")) {
        check(call("lremovexattr", text(to), attributeName(name)), from, to);
      }
    }
    for (Map.Entry<String, byte[]> attribute : wanted.entrySet()) {
      byte[] name = attributeName(attribute.getKey());
      byte[] value = attribute.getValue();
      if (!Arrays.equals(value, present.get(attribute.getKey()))) {
        check(call("lsetxattr", text(to), name, value, new NativeLong(value.length), 0), from, to);
      }
    }
  }

  private static Map<String, byte[]> attributes(Path path, boolean all) throws IOException {
    // This also fails where the filesystem has no attributes, which is the same as having none.
    if (call("llistxattr", text(path), new NativeLong(0), new NativeLong(0)) <= 0) {
      return Map.of();
    }
    Map<String, byte[]> attributes = new HashMap<>();
    byte[] buffer = new byte[ATTRIBUTE_BYTES];
    NativeLong size = new NativeLong(buffer.length);
    int length = check(call("llistxattr", text(path), buffer, size), path, null);
    for (String name : new String(buffer, 0, length, StandardCharsets.ISO_8859_1).split("\0", -1)) {
      if (name.startsWith("system.")
          || name.equals("security.selinux")
          || (all && !name.isEmpty())) {
        length =
            check(call("lgetxattr", text(path), attributeName(name), buffer, size), path, null);
        attributes.put(name, Arrays.copyOf(buffer, length));
      }
    }
    return attributes;
  }

  private static byte[] attributeName(String name) {
    return (name + '\0').getBytes(StandardCharsets.ISO_8859_1);
  }

  private static byte[] text(Path path) {
    return (path.toAbsolutePath().toString() + '\0').getBytes(FILE_NAMES);
  }

  private static int call(String function, Object... arguments) {
    return LIBC.getFunction(function).invokeInt(arguments);
  }

  private static int check(int result, Path file, @Nullable Path other) throws IOException {
    if (result >= 0) {
      return result;
    }
    int error = Native.getLastError();
    String second = other == null ? null : other.toString();
    throw switch (error) {
      case NO_SUCH_FILE -> new NoSuchFileException(file.toString(), second, null);
      case EXISTS -> new FileAlreadyExistsException(second);
      default ->
          new FileSystemException(
              file.toString(),
              second,
              LIBC.getFunction("strerror").invokeString(new Object[] {error}, false));
    };
  }
}
