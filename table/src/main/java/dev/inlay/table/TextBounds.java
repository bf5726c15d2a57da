package dev.inlay.table;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import org.apache.iceberg.util.UnicodeUtil;
import org.jspecify.annotations.Nullable;

/** Cuts the bounds of texts to valid UTF-8 of at most so many characters that still holds. */
public final class TextBounds {
  private TextBounds() {}

  public static ByteBuffer lower(ByteBuffer min, int length) {
    return utf8(UnicodeUtil.truncateStringMin(validPrefix(min), length));
  }

  /** Null if no character can be raised. */
  public static @Nullable ByteBuffer upper(ByteBuffer max, int length) {
    String text = validPrefix(max);
    int kept = length;
    if (utf8(text).remaining() < max.remaining()) {
      // Stands for the invalid rest, so that the last valid character is raised.
      kept = Math.min(length, text.codePointCount(0, text.length()));
      text += " ";
    }
    String upper = kept == 0 ? null : UnicodeUtil.truncateStringMax(text, kept);
    return upper == null ? null : utf8(upper);
  }

  /** A bound that is not valid UTF-8 makes Iceberg's Java readers fail while planning. */
  private static String validPrefix(ByteBuffer bytes) {
    CharBuffer text = CharBuffer.allocate(bytes.remaining());
    StandardCharsets.UTF_8.newDecoder().decode(bytes.duplicate(), text, true);
    return text.flip().toString();
  }

  private static ByteBuffer utf8(String text) {
    return ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8));
  }
}
