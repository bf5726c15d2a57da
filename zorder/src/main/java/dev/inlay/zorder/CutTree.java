package dev.inlay.zorder;

import java.util.BitSet;

/**
 * A binary tree of cuts, held in arrays. Rows descend a level at a time without branching, since
 * the turns are unpredictable.
 */
final class CutTree implements Layout {
  /** Rows routed together; their codes stay in the first-level cache. */
  private static final int BLOCK_ROWS = 512;

  // A node is four longs. NEXT holds where its key's codes start in a block, then where its left
  // child starts.
  private static final int CUT = 0;
  private static final int TIE = 1;
  private static final int NEXT = 2;
  private static final int LEAF = 3;
  private static final int NODE_LONGS = 4;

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
  private final transient int[] sampledLeaves;
  private final TextCuts[] textCuts;
  private final long[] nodes;

  CutTree(KeySample sample, Shape shape, Node[] tree, int depth, int[] sampledLeaves) {
    this.shape = shape;
    this.depth = depth;
    this.sampledLeaves = sampledLeaves;
    textCuts = new TextCuts[sample.keys().size()];
    for (int key = 0; key < textCuts.length; key++) {
      BitSet ranks = new BitSet();
      for (Node node : tree) {
        if (node.key == key) {
          ranks.set(node.rank);
        }
      }
      textCuts[key] = new TextCuts(sample.keys().get(key), ranks);
    }
    nodes = new long[powerOfTwoFrom(tree.length * NODE_LONGS)];
    for (int index = 0; index < tree.length; index++) {
      Node node = tree[index];
      int at = index * NODE_LONGS;
      boolean leaf = node.key < 0;
      // A leaf is its own left child and sends nothing right, so shallow rows wait there for the
      // rest.
      nodes[at + CUT] = leaf ? Long.MAX_VALUE : textCuts[node.key].codeOfRank(node.rank);
      nodes[at + TIE] = leaf ? Long.MAX_VALUE : node.tie;
      nodes[at + NEXT] =
          leaf ? at : (((long) node.key * BLOCK_ROWS) << 32) + (long) node.next * NODE_LONGS;
      nodes[at + LEAF] = node.next;
    }
  }

  @Override
  public void routeParts(long[][] codes, int rows, long firstOrdinal, int[] leaves) {
    long[] block = new long[powerOfTwoFrom(codes.length * BLOCK_ROWS)];
    int[] at = new int[BLOCK_ROWS];
    for (int from = 0; from < rows; from += BLOCK_ROWS) {
      int count = Math.min(BLOCK_ROWS, rows - from);
      for (int key = 0; key < codes.length; key++) {
        System.arraycopy(codes[key], from, block, key * BLOCK_ROWS, count);
      }
      startAtRoots(leaves, from, count, at);
      for (int level = 0; level < depth; level++) {
        descend(nodes, block, count, firstOrdinal + from, at);
      }
      numberLeaves(at, count, leaves, from);
    }
  }

  /** The first nodes are the roots of the parts. */
  private static void startAtRoots(int[] parts, int from, int count, int[] at) {
    for (int row = 0; row < count; row++) {
      at[row] = parts[from + row] * NODE_LONGS;
    }
  }

  private static void descend(long[] nodes, long[] codes, int count, long firstOrdinal, int[] at) {
    // The masks change nothing, but let the compiler drop its bounds checks.
    int nodeMask = nodes.length - 1;
    int codeMask = codes.length - 1;
    for (int row = 0; row < count; row++) {
      int node = at[row];
      long next = nodes[(node + NEXT) & nodeMask];
      long cut =
          nodes[(node + CUT) & nodeMask]
              + ((nodes[(node + TIE) & nodeMask] - firstOrdinal - row) >> 63);
      at[row] =
          (int) next + NODE_LONGS * isLess(cut, codes[((int) (next >>> 32) + row) & codeMask]);
    }
  }

  private void numberLeaves(int[] at, int count, int[] leaves, int from) {
    for (int row = 0; row < count; row++) {
      leaves[from + row] = (int) nodes[at[row] + LEAF];
    }
  }

  private static int powerOfTwoFrom(int size) {
    return Integer.highestOneBit(2 * size - 1);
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
