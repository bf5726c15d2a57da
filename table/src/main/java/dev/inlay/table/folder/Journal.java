package dev.inlay.table.folder;

import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What one exchange does, written down before it happens. Names are relative to the directory.
 *
 * @param directory relative to the table's root
 * @param stage the inode of the directory that goes in. While the workspace holds that inode, the
 *     exchange has not happened.
 * @param time in milliseconds since 1970
 * @param undoes the workspaces of {@code run} that this exchange takes back; empty for a commit
 * @param incoming only in the directory that goes in
 * @param outgoing only in the directory that comes out
 * @param kept linked in both
 */
record Journal(
    String run,
    String directory,
    long stage,
    long time,
    List<String> undoes,
    Map<String, Entry> incoming,
    Map<String, Entry> outgoing,
    Map<String, Entry> kept) {
  private static final String HEADER = "inlay-journal 1";
  private static final String END = "end";

  Journal keeping(Map<String, Entry> entries) {
    return new Journal(
        run, directory, stage, time, undoes, incoming, outgoing, new TreeMap<>(entries));
  }

  /** Replaces the file atomically. With {@code durable}, its content is on disk first. */
  void write(Path file, boolean durable) throws IOException {
    StringBuilder text = new StringBuilder(HEADER).append('\n');
    text.append(String.join(" ", "exchange", run, "" + stage, "" + time, encode(directory) + "\n"));
    undoes.forEach(name -> text.append("undoes ").append(name).append('\n'));
    print(text, "in", incoming);
    print(text, "out", outgoing);
    print(text, "keep", kept);
    Path draft = Files.writeString(file.resolveSibling("draft"), text.append(END).append('\n'));
    if (durable) {
      Disk.sync(draft);
    }
    Disk.rename(draft, file);
  }

  private static void print(StringBuilder text, String role, Map<String, Entry> entries) {
    entries.forEach(
        (name, entry) -> {
          text.append(role).append(entry.directory() ? " d " : " f ").append(entry.inode());
          text.append(' ').append(entry.bytes()).append(' ').append(entry.modified());
          text.append(' ').append(encode(name)).append('\n');
        });
  }

  /**
   * Null if there is no such file.
   *
   * @throws IOException if it is damaged or of a later version
   */
  static @Nullable Journal read(Path file) throws IOException {
    if (Entry.of(file) == null) {
      return null;
    }
    try {
      List<String> lines = Files.readAllLines(file, StandardCharsets.ISO_8859_1);
      if (!lines.get(0).equals(HEADER) || !lines.get(lines.size() - 1).equals(END)) {
        throw new IllegalArgumentException("header or end");
      }
      String[] head = lines.get(1).split(" ", -1);
      Journal journal =
          new Journal(
              decode(head[1]),
              decode(head[4]),
              Long.parseLong(head[2]),
              Long.parseLong(head[3]),
              new ArrayList<>(),
              new TreeMap<>(),
              new TreeMap<>(),
              new TreeMap<>());
      lines.subList(2, lines.size() - 1).forEach(line -> journal.add(line.split(" ", -1)));
      return journal;
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new IOException(file + " is damaged, or was written by a later version of Inlay", e);
    }
  }

  private void add(String[] fields) {
    switch (fields[0]) {
      case "undoes" -> undoes.add(decode(fields[1]));
      case "in" -> incoming.put(decode(fields[5]), entry(fields));
      case "out" -> outgoing.put(decode(fields[5]), entry(fields));
      case "keep" -> kept.put(decode(fields[5]), entry(fields));
      default -> throw new IllegalArgumentException(fields[0]);
    }
  }

  private static Entry entry(String[] fields) {
    return new Entry(
        fields[1].equals("d"),
        Long.parseLong(fields[2]),
        Long.parseLong(fields[3]),
        Long.parseLong(fields[4]));
  }

  private static String encode(String name) {
    return URLEncoder.encode(name, StandardCharsets.UTF_8);
  }

  private static String decode(String encoded) {
    String name = URLDecoder.decode(encoded, StandardCharsets.UTF_8);
    if (name.startsWith("/") || ("/" + name + "/").contains("/../")) {
      throw new IllegalArgumentException("outside the table: " + name);
    }
    return name;
  }
}
