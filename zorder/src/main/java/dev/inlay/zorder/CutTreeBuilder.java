package dev.inlay.zorder;

import java.util.Arrays;

/**
 * Splits a sample into files, each file into row groups, and each row group into pages.
 *
 * <p>Every node owns one range of the rows, kept sorted once per key, so a level costs time linear
 * in the sample. A node that fills n parts gives each child a whole number of them; {@link
 * CutChooser} says where.
 */
final class CutTreeBuilder {
  /**
   * How far a file, row group or page may be from the mean row count, if that lets a cut fall
   * between two values.
   */
  private static final double[] SIZE_TOLERANCE = {0.08, 0.25, 0.5};

  private final KeySample sample;
  private final Shape shape;
  private final Parts parts;
  private int[] partsAtLevel = {};
  private final int[] leavesPerPart;
  private final int[][] sortedRows;
  private final CutChooser chooser;
  private final CutTree.Node[] nodes;
  private final int[] sampledLeaves;
  private final int[] goesRight;
  private final int[] spare;
  private int nodeCount;
  private int depth;

  /**
   * Sample rows {@code from} to {@code to} that fill {@code parts} units of a level, ideally of
   * {@code partRows} each.
   */
  record Cell(int from, int to, int level, int parts, double partRows) {
    int rows() {
      return to - from;
    }

    double tolerance() {
      return SIZE_TOLERANCE[level];
    }
  }

  CutTreeBuilder(KeySample sample, Parts parts, Demand demand) {
    this.sample = sample;
    this.parts = parts;
    shape = parts.shape();
    nodeCount = parts.shapes().size();
    leavesPerPart = new int[] {shape.leaves() / shape.files(), shape.pagesPerRowGroup(), 1};
    sortedRows = sample.keys().stream().map(RankedKey::sortedRows).toArray(int[][]::new);
    chooser = new CutChooser(sample, sortedRows, demand);
    nodes = new CutTree.Node[2 * parts.shapes().stream().mapToInt(Shape::leaves).sum()];
    sampledLeaves = new int[sample.size()];
    goesRight = new int[sample.size()];
    spare = new int[sample.size()];
  }

  CutTree build() {
    int[] ends = {};
    for (int[] rows : sortedRows) {
      ends = parts.gather(rows);
    }
    int firstFile = 0;
    for (int part = 0; part < ends.length; part++) {
      Shape own = parts.shapes().get(part);
      partsAtLevel = new int[] {own.files(), own.rowGroupsPerFile(), own.pagesPerRowGroup()};
      grow(
          part,
          0,
          firstFile * leavesPerPart[0],
          wholeLevel(part == 0 ? 0 : ends[part - 1], ends[part], 0));
      firstFile += own.files();
    }
    return new CutTree(sample, shape, Arrays.copyOf(nodes, nodeCount), depth, sampledLeaves);
  }

  private Cell wholeLevel(int from, int to, int level) {
    return new Cell(
        from, to, level, partsAtLevel[level], (double) (to - from) / partsAtLevel[level]);
  }

  private void grow(int node, int nodeDepth, int firstLeaf, Cell cell) {
    if (cell.rows() < 2 || (cell.parts == 1 && cell.level == partsAtLevel.length - 1)) {
      nodes[node] = CutTree.Node.leaf(firstLeaf);
      depth = Math.max(depth, nodeDepth);
      for (int at = cell.from; at < cell.to; at++) {
        sampledLeaves[sortedRows[0][at]] = firstLeaf;
      }
    } else if (cell.parts == 1) {
      grow(node, nodeDepth, firstLeaf, wholeLevel(cell.from, cell.to, cell.level + 1));
    } else {
      CutChooser.Cut cut = chooser.choose(cell);
      int left = nodeCount;
      nodeCount += 2;
      nodes[node] = toNode(cut, left);
      partition(cell, cut);
      grow(
          left,
          nodeDepth + 1,
          firstLeaf,
          new Cell(cell.from, cut.at(), cell.level, cut.leftParts(), cell.partRows));
      grow(
          left + 1,
          nodeDepth + 1,
          firstLeaf + cut.leftParts() * leavesPerPart[cell.level],
          new Cell(cut.at(), cell.to, cell.level, cell.parts - cut.leftParts(), cell.partRows));
    }
  }

  private CutTree.Node toNode(CutChooser.Cut cut, int left) {
    RankedKey key = sample.keys().get(cut.key());
    int lastLeft = sortedRows[cut.key()][cut.at() - 1];
    int below = key.rank(lastLeft);
    int above = key.rank(sortedRows[cut.key()][cut.at()]);
    if (below == above) {
      return new CutTree.Node(cut.key(), below, sample.rows().ordinal(lastLeft), left);
    }
    // Values that the sample missed join the rarer neighbour, so a frequent value's cell stays
    // pure.
    return below != RankedKey.NULL_RANK && key.rowsOfRank(above) > key.rowsOfRank(below)
        ? new CutTree.Node(cut.key(), above, -1, left)
        : new CutTree.Node(cut.key(), below, Long.MAX_VALUE, left);
  }

  private void partition(Cell cell, CutChooser.Cut cut) {
    mark(sortedRows[cut.key()], cell.from, cut.at(), 0);
    mark(sortedRows[cut.key()], cut.at(), cell.to, 1);
    for (int key = 0; key < sortedRows.length; key++) {
      if (key != cut.key()) {
        moveMarkedRight(sortedRows[key], cell.from, cell.to);
      }
    }
  }

  private void mark(int[] rows, int from, int to, int side) {
    for (int at = from; at < to; at++) {
      goesRight[rows[at]] = side;
    }
  }

  private void moveMarkedRight(int[] rows, int from, int to) {
    int right = 0;
    for (int at = from; at < to; at++) {
      int row = rows[at];
      rows[at - right] = row;
      spare[right] = row;
      right += goesRight[row];
    }
    System.arraycopy(spare, 0, rows, to - right, right);
  }
}
