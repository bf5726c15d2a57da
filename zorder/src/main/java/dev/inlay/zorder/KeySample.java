package dev.inlay.zorder;

import java.util.List;

/** Rows that each stand for the same share of some files, in input order, with every key ranked. */
public record KeySample(KeyRows rows, List<RankedKey> keys) {
  public int size() {
    return rows.size();
  }
}
