package dev.inlay.stats.workload.source;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.inlay.stats.workload.sql.Lexer;
import dev.inlay.table.InlayException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/**
 * Reads the statements of a file or a folder. A file's kind is told by its name, else its start.
 */
public final class Sources {
  private static final Pattern IN_FOLDER =
      Pattern.compile(
          "(?s).*\\.(sql|hql|csv|tsv|json|jsonl|ndjson|txt|log)|(app|local|events|spark)[^.]*(\\.(lz4|lzf|snappy))?");
  private static final Pattern WRAPPING =
      Pattern.compile("(\\.gz|\\.zstd?)?(\\.inprogress|\\.compact)?$");
  private static final int LOOK_AHEAD = 1 << 12;
  private static final Pattern JSON = Pattern.compile("\\s*(\\[\\s*)?\\{");

  private Sources() {}

  /**
   * Reads a file, or the files under a folder in the order of their paths.
   *
   * @throws InlayException REFUSED if the path cannot be read
   */
  public static List<Entry> read(Path path) {
    if (!Files.exists(path)) {
      throw InlayException.refused("There is no workload at " + path + ". Check --workload.");
    }
    List<Entry> entries = new ArrayList<>();
    try {
      if (!Files.isDirectory(path)) {
        readFile(path, String.valueOf(path.getFileName()), entries);
        return entries;
      }
      try (Stream<Path> walk = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
        for (Path file : walk.filter(Files::isRegularFile).sorted().toList()) {
          String name = path.relativize(file).toString();
          if (!("/" + name).contains("/.") && IN_FOLDER.matcher(plainName(file)).matches()) {
            readFile(file, name, entries);
          }
        }
      }
      return entries;
    } catch (IOException | UncheckedIOException e) {
      throw InlayException.refused(
          "Cannot read the workload " + path + ": " + e.getMessage() + ". Check --workload.");
    }
  }

  /** SQL statements, or a Spark plan or Iceberg's log lines. */
  public static List<Entry> ofText(String text, String name) {
    List<Entry> entries = new ArrayList<>();
    if (SparkPlans.occursIn(text) || ScanReports.occursIn(text)) {
      List<String> lines = text.lines().toList();
      entries.addAll(SparkPlans.read(lines, line -> name + ", line " + line));
      entries.addAll(ScanReports.ofLog(lines, line -> name + ", line " + line));
    } else {
      Lexer.split(text)
          .forEach(piece -> entries.add(Entry.of(piece.text(), name + ", line " + piece.line())));
    }
    return entries;
  }

  private static String plainName(Path file) {
    return WRAPPING.matcher(lowerName(file)).replaceFirst("");
  }

  private static String lowerName(Path file) {
    return String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
  }

  /** The log of a Spark application that still runs may end inside a frame. */
  private static InputStream unwrap(InputStream raw, String endings) throws IOException {
    if (endings.startsWith(".zst")) {
      return new ZstdInputStreamNoFinalizer(raw).setContinuous(true);
    }
    return endings.startsWith(".gz") ? new GZIPInputStream(raw) : raw;
  }

  private static void readFile(Path file, String name, List<Entry> entries) throws IOException {
    String plain = plainName(file);
    if (plain.matches(".*\\.(lz4|lzf|snappy|zip|xlsx|parquet)")) {
      throw new IOException("it is not text, gzip or zstd; decompress or export it first");
    }
    try (InputStream raw = Files.newInputStream(file);
        BOMInputStream in =
            BOMInputStream.builder()
                .setInputStream(unwrap(raw, lowerName(file).substring(plain.length())))
                .setByteOrderMarks(
                    ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get()) {
      Charset charset =
          in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : StandardCharsets.UTF_8;
      BufferedReader reader = new BufferedReader(new InputStreamReader(in, charset));
      char[] start = new char[LOOK_AHEAD];
      reader.mark(LOOK_AHEAD);
      String head = new String(start, 0, Math.max(0, reader.read(start)));
      reader.reset();
      if (plain.matches(".*\\.[ct]sv")) {
        History.readCsv(rest(reader), name, entries);
      } else if (plain.matches(".*\\.(json|jsonl|ndjson)")
          || (!plain.endsWith(".sql") && JSON.matcher(head).lookingAt())) {
        History.readJson(reader, head, name, entries);
      } else {
        entries.addAll(ofText(rest(reader), name));
      }
    }
  }

  /** With every line ending as a line feed. */
  private static String rest(BufferedReader reader) {
    return reader.lines().collect(Collectors.joining("\n"));
  }
}
