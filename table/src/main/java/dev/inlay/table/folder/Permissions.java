package dev.inlay.table.folder;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Gives what Inlay creates the owner, group, mode and access lists of what it stands in for. */
final class Permissions {
  private Permissions() {}

  static void createDirectoryLike(Path model, Path directory) throws IOException {
    Status status = Status.require(model);
    Files.createDirectory(directory);
    apply(model, status, status.permissions(), directory);
  }

  /** Outputs hold rows of every input, so they follow the input that is the least open. */
  static void inherit(Map<Path, Status> inputs, List<Path> outputs) throws IOException {
    Map.Entry<Path, Status> model =
        Collections.min(
            inputs.entrySet(),
            Comparator.comparingInt(input -> Integer.bitCount(input.getValue().permissions())));
    int mode = inputs.values().stream().mapToInt(Status::permissions).reduce(-1, (a, b) -> a & b);
    for (Path output : outputs) {
      apply(model.getKey(), model.getValue(), mode, output);
    }
  }

  /** A change of owner clears mode bits and an access list sets some, so the mode comes last. */
  private static void apply(Path model, Status status, int mode, Path path) throws IOException {
    own(path, status);
    Posix.copyAttributes(model, path, status.isDirectory());
    Files.setAttribute(path, "unix:mode", mode);
  }

  static void own(Path path, Status model) throws IOException {
    Status present = Status.require(path);
    if (present.group() != model.group()) {
      Files.setAttribute(path, "unix:gid", model.group());
    }
    if (present.user() != model.user()) {
      Files.setAttribute(path, "unix:uid", model.user());
    }
  }
}
