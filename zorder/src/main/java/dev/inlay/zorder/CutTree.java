package dev.inlay.zorder;

import java.util.Arrays;
import java.util.BitSet;

/**
 * A binary tree of cuts, held in arrays. Rows descend a level at a time without branching, since
 * the turns are unpredictable.
 */
final class CutTree implements Layout {
  /** Rows routed together; their codes stay in the first-level cache. */
  private static final int BLOCK_ROWS = 1024;

  /**
   * Rows go right if their key is above the value of {@code rank}, or equals it and their ordinal
   * is above {@code tie}. A leaf has no cut, and {@code next} is its number; otherwise the children
   * are {@code next} and the node after.
   */
  record Node(int key, int rank, long tie, int next) {
    static Node leaf(int number) {
      return new Node(-1, 0, 0, number);
    }
  }

  private final Shape shape;
  private final int depth;
  private final int[] sampledLeaves;
  private final TextCuts[] textCuts;
  private final int[] keyOf;
  private final long[] cutOf;
  private final long[] tieOf;
  private final int[] leftOf;
  private final int[] leafOf;

  CutTree(KeySample sample, Shape shape, Node[] nodes, int depth, int[] sampledLeaves) {
    this.shape = shape;
    this.depth = depth;
    this.sampledLeaves = sampledLeaves;
    textCuts = new TextCuts[sample.keys().size()];
    for (int key = 0; key < textCuts.length; key++) {
      BitSet ranks = new BitSet();
      for (Node node : nodes) {
        if (node.key == key) {
          ranks.set(node.rank);
        }
      }
      textCuts[key] = new TextCuts(sample.keys().get(key), ranks);
    }
    keyOf = new int[nodes.length];
    cutOf = new long[nodes.length];
    tieOf = new long[nodes.length];
    leftOf = new int[nodes.length];
    leafOf = new int[nodes.length];
    for (int at = 0; at < nodes.length; at++) {
      Node node = nodes[at];
      boolean leaf = node.key < 0;
      // A leaf is its own left child and sends nothing right, so shallow rows wait there for the
      // rest.
      keyOf[at] = leaf ? 0 : node.key;
      cutOf[at] = leaf ? Long.MAX_VALUE : textCuts[node.key].codeOfRank(node.rank);
      tieOf[at] = leaf ? Long.MAX_VALUE : node.tie;
      leftOf[at] = leaf ? at : node.next;
      leafOf[at] = node.next;
    }
  }

  @Override
  public void route(long[][] codes, int rows, long firstOrdinal, int[] leaves) {
    Arrays.fill(leaves, 0, rows, 0);
    for (int from = 0; from < rows; from += BLOCK_ROWS) {
      int to = Math.min(rows, from + BLOCK_ROWS);
      for (int level = 0; level < depth; level++) {
        descend(codes, from, to, firstOrdinal, leaves);
      }
      numberLeaves(from, to, leaves);
    }
  }

  private void descend(long[][] codes, int from, int to, long firstOrdinal, int[] nodes) {
    for (int row = from; row < to; row++) {
      int node = nodes[row];
      long cut = cutOf[node] + ((tieOf[node] - firstOrdinal - row) >> 63);
      nodes[row] = leftOf[node] + isLess(cut, codes[keyOf[node]][row]);
    }
  }

  private void numberLeaves(int from, int to, int[] nodes) {
    for (int row = from; row < to; row++) {
      nodes[row] = leafOf[nodes[row]];
    }
  }

  /** 1 if a is less than b, else 0, without a branch. */
  static int isLess(long a, long b) {
    long difference = a - b;
    return (int) ((difference ^ ((a ^ b) & (difference ^ a))) >>> 63);
  }

  @Override
  public long textCode(int key, byte[] data, int from, int length) {
    return textCuts[key].code(data, from, length);
  }

  @Override
  public Shape shape() {
    return shape;
  }

  @Override
  public boolean sortsRows() {
    return false;
  }

  @Override
  public int leafOfSampled(int row) {
    return sampledLeaves[row];
  }
}
