package dev.inlay.zorder;

import java.util.Arrays;

/**
 * Assigns every row to a leaf. Immutable.
 *
 * <p>Rows arrive as one <em>code</em> per key: {@link #NULL}, {@link #numberCode} or {@link
 * #textCode}. A row's <em>ordinal</em>, its position in the input, breaks ties, so even a constant
 * key fills files evenly.
 *
 * <p>A layout is copied field by field to other processes. What refers to the sample is transient,
 * so a copy routes rows but cannot answer {@link #leafOfSampled}.
 */
public interface Layout extends Routing {
  /** Below every value's code, and above the least long so that it can be decremented. */
  long NULL = Long.MIN_VALUE + 1;

  /**
   * Texts that agree in this many bytes count as equal. No bound is longer, so none could tell them
   * apart.
   */
  int TEXT_BYTES = 1024;

  /**
   * Numbers below this move up by two to make room for null. That merges three arbitrary ones here,
   * rather than the least, which are common.
   */
  long SHIFTED_BELOW = Long.MIN_VALUE + 0x5_DEEC_E66DL;

  static long numberCode(long number) {
    return number < SHIFTED_BELOW ? Math.min(number + 2, SHIFTED_BELOW) : number;
  }

  static long numberOfCode(long code) {
    return code < SHIFTED_BELOW ? code - 2 : code;
  }

  Shape shape();

  /** Whether the rows inside a leaf must be sorted too; otherwise they keep their input order. */
  boolean sortsRows();

  @Override
  default void route(long[][] codes, int rows, long firstOrdinal, int[] leaves) {
    Arrays.fill(leaves, 0, rows, 0);
    routeParts(codes, rows, firstOrdinal, leaves);
  }

  /**
   * As {@link #route}, where {@code leaves} first holds each row's number among the {@link Parts}.
   */
  void routeParts(long[][] codes, int rows, long firstOrdinal, int[] leaves);

  /** The leaf of a row of the sample that this layout was built from. */
  int leafOfSampled(int row);
}
