package dev.inlay.stats.explain;

/** The steps by which an engine narrows a scan, in their order. */
public enum Stage {
  TABLE("whole table"),
  PARTITION("partition"),
  MANIFEST("manifest bounds"),
  FOOTER("footer bounds"),
  DICTIONARY("dictionary, bloom filter"),
  PAGE_INDEX("page index"),
  PROJECTION("column projection");

  private final String label;

  Stage(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }
}
