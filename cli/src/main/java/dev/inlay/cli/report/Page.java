package dev.inlay.cli.report;

import java.util.ArrayList;
import java.util.List;

/** Lays text out for a screen. All text passes through {@link Printable#escape} here. */
public final class Page {
  private static final int LABEL_WIDTH = 9;
  private static final int WIDEST_PROSE = 100;
  private static final int NARROWEST_PROSE = 30;

  /** How a label or a line stands out on a terminal. */
  public enum Tone {
    PLAIN(""),
    HEADING("1"),
    GOOD("1;32"),
    WARNING("1;33"),
    BAD("1;31"),
    COMMAND("36");

    private final String code;

    Tone(String code) {
      this.code = code;
    }
  }

  /** A labelled sentence, or with {@link Tone#COMMAND} a line to copy. Not escaped. */
  public record Item(Tone tone, String label, String text) {}

  private final List<Item> items = new ArrayList<>();
  private final Screen screen;
  private final StringBuilder text = new StringBuilder();

  public Page(Screen screen) {
    this.screen = screen;
  }

  public void item(String label, String prose) {
    item(Tone.HEADING, label, prose);
  }

  /** A label in the margin, and prose beside it. */
  public void item(Tone tone, String label, String prose) {
    items.add(new Item(tone, label, prose));
    hang(tone, label, Math.max(LABEL_WIDTH, label.length() + 1), prose);
  }

  public void paragraph(String prose) {
    hang(Tone.PLAIN, "", 0, prose);
  }

  /** Never wrapped, so that it can be copied. */
  public void command(List<String> words) {
    line(Tone.COMMAND, " ".repeat(LABEL_WIDTH + 2) + Printable.shellCommand(words));
  }

  public void line(Tone tone, String line) {
    if (tone == Tone.COMMAND) {
      items.add(new Item(tone, "", line));
    }
    text.append(paint(tone, Printable.escape(line))).append('\n');
  }

  /** An empty line, unless there is one already. */
  public void gap() {
    if (!text.isEmpty() && text.indexOf("\n\n", text.length() - 2) < 0) {
      text.append('\n');
    }
  }

  /**
   * Aligns rows whose first ones are headings. Columns of text come first and stand left; the rest
   * stand right.
   */
  void table(int headings, int textColumns, List<List<String>> rows) {
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      for (int cell = 0; cell < widths.length; cell++) {
        widths[cell] = Math.max(widths[cell], Printable.width(Printable.escape(row.get(cell))));
      }
    }
    for (int row = 0; row < rows.size(); row++) {
      StringBuilder line = new StringBuilder();
      for (int cell = 0; cell < widths.length; cell++) {
        String value = Printable.escape(rows.get(row).get(cell));
        String padding = " ".repeat(widths[cell] - Printable.width(value));
        line.append(cell < textColumns ? value + padding : padding + value).append("  ");
      }
      line(row < headings ? Tone.HEADING : Tone.PLAIN, line.toString().stripTrailing());
    }
  }

  /** A label, and prose that starts and wraps at the margin. */
  void hang(Tone tone, String label, int margin, String prose) {
    int room =
        screen.isTerminal()
            ? Math.max(NARROWEST_PROSE, Math.min(screen.columns(), WIDEST_PROSE) - margin)
            : Integer.MAX_VALUE;
    text.append(paint(tone, label)).append(" ".repeat(margin - label.length()));
    int used = 0;
    for (String word : Printable.escape(prose).split(" ", -1)) {
      int width = Printable.width(word);
      if (used > 0 && used + 1 + width > room) {
        text.append('\n').append(" ".repeat(margin));
        used = 0;
      } else if (used > 0) {
        text.append(' ');
        used++;
      }
      text.append(word);
      used += width;
    }
    text.append('\n');
  }

  private String paint(Tone tone, String words) {
    return screen.colour() && tone != Tone.PLAIN && !words.isEmpty()
        ? "\033[" + tone.code + "m" + words + "\033[0m"
        : words;
  }

  /** What was said, without the tables, for other media to show. */
  public List<Item> items() {
    return List.copyOf(items);
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
