package dev.inlay.zorder;

import java.util.List;

/**
 * The best way to cut a box into a number of parts, were its keys independent: an estimate of what
 * a subtree can reach.
 *
 * <p>Slabs per key multiply to the number of parts, and the least is read when all slabs are
 * equally wide. Keys are settled one at a time, the one with the least room first. For example, 32
 * parts on two free keys get 6 slabs on one and 5.3 on the other, while beside a key with two
 * values they get 2 and 16.
 */
final class Grid implements Prospect {
  private final List<Extent> box;
  private final double[] slabs;

  Grid(List<Extent> box, int parts) {
    this.box = box;
    slabs = new double[box.size()];
    double remaining = parts;
    for (int key = 0; key < slabs.length; key++) {
      slabs[key] = parts == 1 || box.get(key).usefulSlabs() == 1 ? 1 : 0;
    }
    for (int open = openKeys(); open > 0; open--) {
      remaining /= settleOne(remaining, open);
    }
  }

  @Override
  public int slabs(int key) {
    return (int) Math.round(slabs[key]);
  }

  /** The share of the box's rows that is read, summed over one filter on each key. */
  @Override
  public double shareRead() {
    double share = 0;
    for (int key = 0; key < slabs.length; key++) {
      share += box.get(key).shareRead(slabs[key]);
    }
    return share;
  }

  private int openKeys() {
    int open = 0;
    for (double count : slabs) {
      open += count == 0 ? 1 : 0;
    }
    return open;
  }

  private double settleOne(double parts, int open) {
    double volume = 1;
    for (int key = 0; key < slabs.length; key++) {
      volume *= slabs[key] == 0 ? box.get(key).width() : 1;
    }
    double slabWidth = Math.pow(volume / parts, 1.0 / open);
    int tightest = 0;
    double fewest = Double.POSITIVE_INFINITY;
    for (int key = 0; key < slabs.length; key++) {
      double wanted = Math.min(box.get(key).width() / slabWidth, box.get(key).usefulSlabs());
      if (slabs[key] == 0 && wanted < fewest) {
        fewest = wanted;
        tightest = key;
      }
    }
    // The last key takes the remainder, whole or not: neighbouring slabs may be cut differently.
    slabs[tightest] = Math.max(1, open == 1 ? fewest : Math.min(parts, Math.rint(fewest)));
    return slabs[tightest];
  }
}
