package dev.inlay.cli.report;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/** Makes names and values safe to print, whatever a table's writer put in them. */
public final class Printable {
  private Printable() {}

  /**
   * Spells out the characters that would move the cursor, restyle the terminal or reorder the line.
   */
  public static String escape(String text) {
    StringBuilder escaped = new StringBuilder();
    for (int at = 0; at < text.length(); at++) {
      char letter = text.charAt(at);
      if (isControl(letter)) {
        escaped.append("\\u").append(HexFormat.of().toHexDigits(letter));
      } else {
        escaped.append(letter);
      }
    }
    return escaped.toString();
  }

  /** A command that a shell splits into exactly these words. */
  public static String shellCommand(List<String> words) {
    return words.stream().map(Printable::shellWord).collect(Collectors.joining(" "));
  }

  private static String shellWord(String word) {
    if (word.matches("[\\w@%+:,./-][\\w@%+:,./=-]*")) {
      return word;
    } else if (escape(word).equals(word)) {
      return "'" + word.replace("'", "'\\''") + "'";
    }
    return "$'"
        + HexFormat.of().withPrefix("\\x").formatHex(word.getBytes(StandardCharsets.UTF_8))
        + "'";
  }

  /** The cells that escaped text takes on a terminal. */
  static int width(String text) {
    int width = 0;
    for (int at = 0; at < text.length(); ) {
      int letter = text.codePointAt(at);
      int type = Character.getType(letter);
      width +=
          type == Character.NON_SPACING_MARK || type == Character.FORMAT
              ? 0
              : isWide(letter) ? 2 : 1;
      at += Character.charCount(letter);
    }
    return width;
  }

  /** The East Asian blocks and the emoji. */
  private static boolean isWide(int letter) {
    return (letter >= 0x2E80 && letter <= 0xA4CF)
        || (letter >= 0xAC00 && letter <= 0xD7A3)
        || (letter >= 0xF900 && letter <= 0xFAFF)
        || (letter >= 0xFF01 && letter <= 0xFF60)
        || (letter >= 0x1F300 && letter <= 0x3FFFD);
  }

  /** Control codes, line separators and the marks that override the direction of writing. */
  private static boolean isControl(char letter) {
    return Character.isISOControl(letter)
        || (letter >= 0x2028 && letter <= 0x202E)
        || (letter >= 0x2066 && letter <= 0x2069);
  }
}
