package dev.inlay.zorder;

/** Gives each row a number by its keys. See {@link Layout} for codes and ordinals. */
public interface Routing {
  long textCode(int key, byte[] data, int from, int length);

  /** Sets {@code leaves[row]} for consecutive rows, given {@code codes[key][row]}. */
  void route(long[][] codes, int rows, long firstOrdinal, int[] leaves);
}
