package dev.inlay.zorder;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/**
 * The keys of some rows, as a sample is collected. A key holds numbers or texts, never both. Values
 * start as null.
 */
public final class KeyRows {
  private final long[] ordinals;
  private final long[][] numbers;
  private final boolean[] isText;
  private final byte[][][] texts;

  /** Says for each key whether it holds texts. */
  public KeyRows(int rows, boolean[] isText) {
    this.isText = isText;
    ordinals = new long[rows];
    numbers = new long[isText.length][];
    texts = new byte[isText.length][][];
    for (int key = 0; key < isText.length; key++) {
      numbers[key] = new long[rows];
      Arrays.fill(numbers[key], Layout.NULL);
      texts[key] = new byte[isText[key] ? rows : 0][];
    }
  }

  public int size() {
    return ordinals.length;
  }

  public long ordinal(int row) {
    return ordinals[row];
  }

  public void setOrdinal(int row, long ordinal) {
    ordinals[row] = ordinal;
  }

  public void setNumber(int key, int row, long number) {
    numbers[key][row] = Layout.numberCode(number);
  }

  public void setText(int key, int row, byte[] text) {
    numbers[key][row] = 0;
    texts[key][row] =
        text.length > Layout.TEXT_BYTES ? Arrays.copyOf(text, Layout.TEXT_BYTES) : text;
  }

  /** Copies one value, null or not, from other rows with the same keys. */
  public void copy(int key, int row, KeyRows source, int sourceRow) {
    numbers[key][row] = source.numbers[key][sourceRow];
    if (isText(key)) {
      texts[key][row] = source.text(key, sourceRow);
    }
  }

  /** Copies all of other rows with the same keys, with their ordinals moved up. */
  public void copyAll(int row, KeyRows source, long firstOrdinal) {
    for (int at = 0; at < source.size(); at++) {
      ordinals[row + at] = firstOrdinal + source.ordinals[at];
    }
    for (int key = 0; key < numbers.length; key++) {
      System.arraycopy(source.numbers[key], 0, numbers[key], row, source.size());
      if (isText(key)) {
        System.arraycopy(source.texts[key], 0, texts[key], row, source.size());
      }
    }
  }

  boolean isText(int key) {
    return isText[key];
  }

  /** {@link Layout#NULL} marks the nulls of either kind of key. */
  long[] numbers(int key) {
    return numbers[key];
  }

  byte[] text(int key, int row) {
    return texts[key][row];
  }

  /** Says for each key whether it holds texts. */
  public static <K> boolean[] kinds(List<K> keys, Predicate<K> isText) {
    boolean[] kinds = new boolean[keys.size()];
    for (int key = 0; key < kinds.length; key++) {
      kinds[key] = isText.test(keys.get(key));
    }
    return kinds;
  }
}
