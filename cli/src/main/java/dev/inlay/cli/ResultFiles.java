package dev.inlay.cli;

import dev.inlay.cli.html.HtmlReport;
import dev.inlay.cli.options.Arguments;
import dev.inlay.cli.options.Option;
import dev.inlay.cli.report.Metrics;
import dev.inlay.cli.report.Turn;
import dev.inlay.table.InlayException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files of --report and --metrics-file. A failed command writes them too, so that yesterday's
 * success does not stand in for it.
 */
final class ResultFiles {
  private record Target(Path path, Consumer<Turn> add, Supplier<String> text) {}

  private final List<Target> targets;

  /** Refuses, before any work is done, a file that cannot or must not be written. */
  ResultFiles(Arguments common, List<Arguments> tables) {
    Path report = checked(common, Option.REPORT, tables, ".html", ".htm");
    Path metrics = checked(common, Option.METRICS_FILE, tables, ".prom");
    targets = Stream.concat(page(report), metrics(metrics)).toList();
  }

  /** Null without the option. Its ending keeps a slip from overwriting another kind of file. */
  private static @Nullable Path checked(
      Arguments common, Option option, List<Arguments> tables, String... endings) {
    Path file = common.path(option);
    if (file == null) {
      return null;
    }
    String name = file.toString();
    Path folder = file.getParent();
    if (Stream.of(endings).noneMatch(name.toLowerCase(Locale.ROOT)::endsWith)
        || Files.isDirectory(file)) {
      throw option.refuse(name, "Name a file that ends in " + endings[0] + ".");
    } else if (folder == null || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
      throw option.refuse(name, "Its folder must exist, and you must be allowed to write there.");
    } else if (tables.stream().anyMatch(table -> holds(table, folder))) {
      throw option.refuse(
          name, "Inside the table, readers would take it for data. Put it outside.");
    }
    return file;
  }

  private static boolean holds(Arguments table, Path folder) {
    for (Option option : List.of(Option.TABLE, Option.OUTPUT)) {
      try {
        Path root = option == Option.TABLE && table.has(Option.CATALOG) ? null : table.path(option);
        if (root != null && folder.toRealPath().startsWith(abovePartitions(root.toRealPath()))) {
          return true;
        }
      } catch (IOException | InlayException e) {
        // What is not a local folder holds no local file.
      }
    }
    return false;
  }

  /** A partition may be named as the table, while readers list the whole. */
  private static Path abovePartitions(Path folder) {
    Path parent = folder.getParent();
    return parent != null && String.valueOf(folder.getFileName()).indexOf('=') > 0
        ? abovePartitions(parent)
        : folder;
  }

  private static Stream<Target> page(@Nullable Path path) {
    if (path == null) {
      return Stream.of();
    }
    HtmlReport page = new HtmlReport();
    return Stream.of(new Target(path, page::add, () -> page.text(Instant.now())));
  }

  private static Stream<Target> metrics(@Nullable Path path) {
    if (path == null) {
      return Stream.of();
    }
    Metrics metrics = new Metrics();
    return Stream.of(new Target(path, turn -> metrics.add(turn, Instant.now()), metrics::text));
  }

  void add(Turn turn) {
    targets.forEach(target -> target.add.accept(turn));
  }

  /** Each file is replaced in one step, so a collector never reads half of it. */
  void write() {
    InlayException failure = null;
    for (Target target : targets) {
      Path draft = target.path.resolveSibling(".inlay-" + UUID.randomUUID());
      try {
        Files.write(
            draft,
            target.text.get().getBytes(StandardCharsets.UTF_8),
            StandardOpenOption.CREATE_NEW);
        Files.move(draft, target.path, StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException e) {
        draft.toFile().delete();
        failure =
            InlayException.failed(
                "The command ran, but "
                    + target.path
                    + " could not be written ("
                    + e.getMessage()
                    + "). Check its folder's free space and permissions.",
                e);
      }
    }
    if (failure != null) {
      throw failure;
    }
  }
}
