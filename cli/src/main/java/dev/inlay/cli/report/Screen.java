package dev.inlay.cli.report;

/**
 * Where text is shown.
 *
 * @param columns its width, or 0 for a file or a pipe, whose lines are never wrapped or redrawn
 */
public record Screen(int columns, boolean colour) {
  public static final Screen PLAIN = new Screen(0, false);

  public boolean isTerminal() {
    return columns > 0;
  }
}
