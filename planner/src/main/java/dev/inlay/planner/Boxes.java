package dev.inlay.planner;

import java.util.List;

/** The statistics of a set of files, real or forecast. */
record Boxes(List<Box> files, List<Box> rowGroups) {
  static Boxes of(List<FileFacts> files) {
    return new Boxes(
        FileFacts.boxes(files),
        FileFacts.rowGroups(files).stream().map(FileFacts.RowGroupFacts::box).toList());
  }

  static Boxes concat(List<Boxes> all) {
    return new Boxes(
        all.stream().flatMap(boxes -> boxes.files.stream()).toList(),
        all.stream().flatMap(boxes -> boxes.rowGroups.stream()).toList());
  }
}
