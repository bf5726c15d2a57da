package dev.inlay.table.folder;

import dev.inlay.table.InlayException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Tries out in the scratch directory what a commit will need, before any file is rewritten. */
final class Probe {
  private final Path scratch;
  private final CompletableFuture<Optional<String>> exchange;

  /** Starts on the exchange in the background, since loading JNA takes a while. */
  Probe(Path scratch) {
    this.scratch = scratch;
    this.exchange =
        CompletableFuture.supplyAsync(
            () -> tryExchange(scratch), task -> new Thread(task, "inlay-probe").start());
  }

  private static Optional<String> tryExchange(Path scratch) {
    try {
      Path one = Files.createDirectory(scratch.resolve(".one"));
      Path other = Files.createDirectory(scratch.resolve(".other"));
      Posix.link(Files.createFile(one.resolve("file")), other.resolve("link"));
      Posix.exchange(one, other);
      return Files.exists(one.resolve("link")) ? Optional.empty() : Optional.of("it was ignored");
    } catch (IOException e) {
      return Optional.of(Disk.describe(e));
    } catch (LinkageError e) {
      return Optional.of(e.toString());
    }
  }

  /** Throws REFUSED if there are no hard links or no exchange. */
  void requireExchange() {
    Optional<String> failure = exchange.join();
    if (failure.filter(InlayException::isDiskTrouble).isPresent()) {
      throw Disk.failure("write to " + scratch, new IOException(failure.get()));
    } else if (failure.isPresent()) {
      throw InlayException.refused(
          "An atomic commit needs hard links and an exchange of directories, and trying them failed ("
              + failure.get()
              + ")."
              + Objections.USE_OUTPUT);
    }
  }

  void await() {
    exchange.join();
  }

  /** Throws REFUSED if new files could not be given the owners of these. */
  void requireOwners(Map<Path, Status> entries) throws IOException {
    Set<Long> tried = new HashSet<>();
    for (Map.Entry<Path, Status> entry : entries.entrySet()) {
      Status status = entry.getValue();
      if (tried.add((long) status.user() << Integer.SIZE ^ status.group())) {
        Path file = Files.createFile(scratch.resolve(".owner"));
        try {
          Permissions.own(file, status);
        } catch (FileSystemException e) {
          throw InlayException.refused(
              "New files could not be given the owner and group of "
                  + entry.getKey()
                  + ". Run as its owner or as root, or use --output to write a new table.");
        } finally {
          Files.delete(file);
        }
      }
    }
  }
}
