package dev.inlay.table.folder;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.InlayException;
import dev.inlay.table.Parallel;
import dev.inlay.table.s3.S3Store;
import dev.inlay.table.s3.S3Store.Item;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What Inlay keeps beside a folder on S3, and the journalled moves that stand in for an exchange.
 * Once a journal is written, its moves are made by this run or the next. Files enter the table
 * before any leave, so an interruption can double rows for a while but never hides one.
 *
 * <p>Format of a journal: a version line, where to file it when done, and then a move a line: step,
 * bytes, source, target. Locations are URL-encoded and relative to the folder above the table.
 */
final class BucketState {
  /** S3 answers slowly but takes many requests at once. */
  static final int REQUESTS = 16;

  private static final String VERSION = "inlay-moves 1";

  /** Moves of one step run in parallel, after all those of lower steps. */
  record Move(int step, long bytes, String from, String to) {}

  private final S3Store store;
  private final String root;
  private final String above;
  private final String location;

  /** The folder may be one partition of a table. */
  BucketState(S3Store store, String folder) {
    this.store = store;
    this.root = folder.replaceFirst("(/[^/=]+=[^/]*)+$", "");
    this.above = parent(root) + "/";
    this.location = above + "." + root.substring(above.length()) + ".inlay";
  }

  static String parent(String location) {
    return location.substring(0, location.lastIndexOf('/'));
  }

  static boolean isBucket(String location) {
    return parent(location).endsWith(":/");
  }

  String root() {
    return root;
  }

  String stage() {
    return location + "/stage";
  }

  String runs() {
    return location + "/runs";
  }

  String layout() {
    return location + "/layout";
  }

  @Nullable Item pending() {
    return store.find(location + "/journal");
  }

  void run(List<Move> moves, String record) {
    StringBuilder text = new StringBuilder(VERSION + "\n" + encode(record) + "\n");
    moves.forEach(
        move ->
            text.append(
                move.step
                    + " "
                    + move.bytes
                    + " "
                    + encode(move.from)
                    + " "
                    + encode(move.to)
                    + "\n"));
    try {
      store.writeText(location + "/journal", text.toString());
      apply(moves, record);
    } catch (InlayException e) {
      throw new InlayException(
          InlayException.Kind.OUTCOME_UNKNOWN,
          e.getMessage()
              + " No row is lost, but readers must keep away from "
              + root
              + " until the same command has run again and finished the commit.",
          e);
    }
  }

  /** Finishes an interrupted commit, unless someone has changed its files since. */
  void recover() {
    Item journal = pending();
    if (journal != null) {
      List<String> lines = lines(journal);
      List<Move> moves = moves(lines);
      Parallel.run(
          moves.size(),
          REQUESTS,
          (worker, index) -> {
            Move move = moves.get(index);
            Item source = store.find(move.from);
            // Writers reuse names such as data_0.parquet, and finishing the move would delete the
            // new file.
            boolean replaced =
                source != null
                    && (source.bytes() != move.bytes
                        || source.modified().isAfter(journal.modified()));
            if (replaced || (source == null && !holds(move.to, move.bytes))) {
              throw InlayException.refused(
                  "An interrupted commit cannot be finished, since "
                      + move.from
                      + " was removed or changed meanwhile. Check the table against "
                      + journal.location()
                      + ", then delete that file.");
            }
          });
      run(moves, decode(lines.get(1)));
    }
  }

  private void apply(List<Move> moves, String record) {
    for (List<Move> step :
        moves.stream()
            .collect(Collectors.groupingBy(Move::step, TreeMap::new, Collectors.toList()))
            .values()) {
      Parallel.run(
          step.size(),
          REQUESTS,
          (worker, index) -> {
            Move move = step.get(index);
            if (holds(move.to, move.bytes)) {
              store.delete(move.from);
            } else {
              store.move(move.from, move.to);
            }
          });
    }
    store.writeText(record, store.readText(requireNonNull(pending())));
    store.delete(location + "/journal");
  }

  boolean holds(String file, long bytes) {
    Item item = store.find(file);
    return item != null && item.bytes() == bytes;
  }

  List<Move> moves(Item journal) {
    return moves(lines(journal));
  }

  private List<String> lines(Item journal) {
    List<String> lines = store.readText(journal).lines().toList();
    if (lines.size() < 2
        || !lines.get(0).equals(VERSION)
        || !lines.stream().skip(2).allMatch(line -> line.matches("\\d{1,9} \\d{1,18} \\S+ \\S+"))) {
      throw InlayException.refused(
          journal.location() + " is damaged or comes from a newer Inlay. Run that version.");
    }
    return lines;
  }

  private List<Move> moves(List<String> lines) {
    return lines.stream()
        .skip(2)
        .map(line -> line.split(" ", -1))
        .map(
            parts ->
                new Move(
                    Integer.parseInt(parts[0]),
                    Long.parseLong(parts[1]),
                    decode(parts[2]),
                    decode(parts[3])))
        .toList();
  }

  private String encode(String file) {
    return URLEncoder.encode(file.substring(above.length()), StandardCharsets.UTF_8);
  }

  private String decode(String text) {
    String file = above + URLDecoder.decode(text, StandardCharsets.UTF_8);
    if (!file.startsWith(root + "/") && !file.startsWith(location + "/")) {
      throw InlayException.refused(
          "The journal in " + location + " was copied from another table. Delete that folder.");
    }
    return file;
  }
}
