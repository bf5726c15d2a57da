package dev.inlay.cli.endtoend;

import dev.inlay.cli.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Lists, copies and deletes what lies below a folder. */
final class Trees {
  private Trees() {}

  /** Every file, hidden or not; none if the folder is missing. */
  static List<Path> files(Path folder) throws IOException {
    return !Files.exists(folder)
        ? List.of()
        : Folders.entries(folder).stream()
            .map(folder::resolve)
            .filter(Files::isRegularFile)
            .toList();
  }

  /** What the glob {@code **}{@code /*.parquet} finds. */
  static List<Path> parquetFiles(Path folder) throws IOException {
    return files(folder).stream().filter(file -> file.toString().endsWith(".parquet")).toList();
  }

  static Path copy(Path from, Path to) throws IOException {
    Files.createDirectories(to);
    for (String entry : Folders.entries(from)) {
      Files.copy(from.resolve(entry), to.resolve(entry));
    }
    return to;
  }

  static void empty(Path folder) throws IOException {
    List<String> entries = Folders.entries(folder);
    for (int at = entries.size() - 1; at >= 0; at--) {
      Files.delete(folder.resolve(entries.get(at)));
    }
  }

  /** Where Inlay keeps a folder's state. */
  static Path sibling(Path table) {
    return table.resolveSibling("." + table.getFileName() + ".inlay");
  }
}
