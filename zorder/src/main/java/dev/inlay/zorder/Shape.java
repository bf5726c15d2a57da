package dev.inlay.zorder;

/**
 * How many leaves a layout has. A leaf is one page's rows; leaves are numbered by file, then row
 * group, then page.
 */
public record Shape(int files, int rowGroupsPerFile, int pagesPerRowGroup) {
  public Shape {
    if (files < 1 || rowGroupsPerFile < 1 || pagesPerRowGroup < 1) {
      throw new IllegalArgumentException("a layout needs at least one file, row group and page");
    }
  }

  public int rowGroups() {
    return Math.multiplyExact(files, rowGroupsPerFile);
  }

  public int leaves() {
    return Math.multiplyExact(rowGroups(), pagesPerRowGroup);
  }
}
