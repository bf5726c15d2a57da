package dev.inlay.table.storage;

import dev.inlay.table.InlayException;
import dev.inlay.table.s3.S3Store.Item;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A journal for a table that runs on several hosts may work on at once. There is no lock: each run
 * has a folder of small files, and takes another's only if that can never commit any more.
 *
 * <p>Format: {@code run} holds a line with the version and the table, the host, the process id and
 * a line of snapshot ids. Each {@code file-N} holds a location. {@code committing} says that a
 * commit may have been sent.
 */
public final class SharedJournal implements Journal {
  private static final String VERSION = "inlay-shared-journal 1";
  private static final Duration PATIENCE = Duration.ofDays(3);
  private static final String HEADER = "/run";
  private static final String COMMITTING = "/committing";
  private static final String FILE = "/file-";
  private static final String UNKNOWN_HOST = "unknown";

  private final StorageIO io;
  private final String runs;
  private final String title;
  private final String folder;
  private final AtomicInteger files = new AtomicInteger();
  private final AtomicBoolean committing = new AtomicBoolean();
  private final List<String> ended = new ArrayList<>();

  /**
   * Tables can share a folder, after a rename or a second registration, so a journal names its own.
   */
  public SharedJournal(StorageIO io, String runs, String table) {
    title = VERSION + " " + URLEncoder.encode(table, StandardCharsets.UTF_8);
    this.io = io;
    this.runs = runs;
    this.folder = runs + "/" + UUID.randomUUID();
  }

  @Override
  public Entries abandoned() {
    Set<Long> older = null;
    Set<String> locations = new HashSet<>();
    try {
      Map<String, Map<String, Item>> byRun = new HashMap<>();
      for (Item item : io.list(runs)) {
        int slash = item.location().lastIndexOf('/');
        byRun
            .computeIfAbsent(item.location().substring(0, slash), run -> new HashMap<>())
            .put(item.location().substring(slash), item);
      }
      for (Map.Entry<String, Map<String, Item>> run : byRun.entrySet()) {
        List<String> header = read(run.getKey() + HEADER).lines().toList();
        if (header.size() == 4
            && header.get(0).equals(title)
            && hasEnded(run.getKey(), header, run.getValue().values())) {
          Set<Long> snapshots =
              Stream.of(header.get(3).split(" "))
                  .filter(id -> id.matches("-?\\d+"))
                  .map(Long::valueOf)
                  .collect(Collectors.toCollection(HashSet::new));
          if (older != null) {
            snapshots.retainAll(older);
          }
          older = snapshots;
          for (String name : run.getValue().keySet()) {
            String line = name.startsWith(FILE) ? read(run.getKey() + name) : "";
            // A line without its end was cut short, and its file was never created.
            if (line.endsWith("\n")) {
              locations.add(line.substring(0, line.length() - 1));
            }
          }
          ended.add(run.getKey());
        }
      }
    } catch (IOException e) {
      throw Failures.explain("read " + runs, e);
    }
    return new Entries(Objects.requireNonNullElse(older, Set.of()), locations);
  }

  /** A dead process proves nothing once it has sent a commit, which the catalog may still apply. */
  private boolean hasEnded(String run, List<String> header, Collection<Item> items) {
    Instant limit = Instant.now().minus(PATIENCE);
    return items.stream().allMatch(item -> item.modified().isBefore(limit))
        || (!header.get(1).equals(UNKNOWN_HOST)
            && header.get(1).equals(host())
            && header.get(2).matches("\\d{1,18}")
            && ProcessHandle.of(Long.parseLong(header.get(2))).isEmpty()
            && !io.newInputFile(run + COMMITTING).exists());
  }

  /** Equal only for processes that see each other's ids: same boot, namespace and user. */
  public static String host() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip()
          + " "
          + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"))
          + " "
          + Files.getOwner(Path.of("/proc/self/stat")).getName();
    } catch (IOException e) {
      return UNKNOWN_HOST;
    }
  }

  /** Empty if its run has just deleted it. */
  private String read(String location) throws IOException {
    try (InputStream in = io.newInputFile(location).newStream()) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (org.apache.iceberg.exceptions.NotFoundException | java.io.FileNotFoundException e) {
      return "";
    }
  }

  @Override
  public void start(Set<Long> olderSnapshots) {
    ended.forEach(this::delete);
    write(
        HEADER,
        String.join(
            "\n",
            title,
            host(),
            Long.toString(ProcessHandle.current().pid()),
            olderSnapshots.stream().map(String::valueOf).collect(Collectors.joining(" "))));
  }

  @Override
  public void add(String location) {
    write(FILE + files.incrementAndGet(), location);
  }

  public void beforeCommit() {
    if (!committing.get()) {
      write(COMMITTING, "");
      committing.set(true);
    }
  }

  private void write(String name, String text) {
    try (OutputStream out = io.newOutputFile(folder + name).create()) {
      out.write((text + "\n").getBytes(StandardCharsets.UTF_8));
    } catch (IOException | UncheckedIOException e) {
      throw Failures.explain("write " + folder + name, e);
    }
  }

  @Override
  public void clear() {
    delete(folder);
  }

  /** A journal that stays is taken up again by a later run. */
  private void delete(String run) {
    try {
      io.deleteFolder(run);
    } catch (IOException | UncheckedIOException | InlayException e) {
      org.slf4j.LoggerFactory.getLogger(SharedJournal.class)
          .warn("{} was left: {}", run, Failures.reason(e));
    }
  }

  @Override
  public void close() {}
}
