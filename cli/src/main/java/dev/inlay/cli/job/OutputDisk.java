package dev.inlay.cli.job;

import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/** The local disk that new files go to. */
final class OutputDisk {
  private final Path directory;
  private final FileStore store;

  private OutputDisk(Path directory, FileStore store) {
    this.directory = directory;
    this.store = store;
  }

  /** Empty if the location is not on a local disk, or the disk does not tell its size. */
  static Optional<OutputDisk> at(String location) {
    Path existing = location.startsWith("/") ? Path.of(location) : null;
    while (existing != null && !Files.exists(existing)) {
      existing = existing.getParent();
    }
    try {
      return existing == null
          ? Optional.empty()
          : Optional.of(new OutputDisk(existing, Files.getFileStore(existing)))
              .filter(disk -> disk.directory.toFile().getTotalSpace() > 0);
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** Why new files of this size do not fit, if they do not. */
  Optional<String> shortage(long newBytes) {
    long free = directory.toFile().getUsableSpace();
    return free >= newBytes
        ? Optional.empty()
        : Optional.of(
            String.format(
                Locale.ROOT,
                "The new files need about %,d bytes beside the ones that they replace, but the disk of %s has %,d free."
                    + " Free some space, or write to another disk with --output.",
                newBytes,
                directory,
                free));
  }

  /**
   * The machine, less the room that new files take from its temporary directory if that is on this
   * disk.
   */
  Machine leaving(long newBytes, Machine machine) {
    boolean shared =
        at(machine.tempDirectory().toAbsolutePath().toString())
            .filter(temp -> temp.store.equals(store))
            .isPresent();
    long left = Math.max(0, directory.toFile().getUsableSpace() - newBytes);
    return shared
        ? machine.withTempBytes(Math.min(machine.tempBytes(), left - left / 10))
        : machine;
  }
}
