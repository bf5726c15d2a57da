package dev.inlay.zorder;

/** An estimate of what the best cuts of one cell can reach. */
interface Prospect {
  /** Into how many slabs they divide a key. */
  int slabs(int key);

  /** In proportion to the share of the cell's rows that the filters then read. */
  double shareRead();
}
