package dev.inlay.planner;

import dev.inlay.table.Bounds;
import dev.inlay.table.Column;
import dev.inlay.zorder.Strategy;
import java.util.ArrayList;
import java.util.List;

/** Says in sentences what a plan's figures do not. */
record PlanNotes(
    Goal goal, List<Column> columns, List<FileFacts> files, List<List<FileFacts>> families) {
  private static final double NOTICEABLE = 0.02;

  String whyNothing(int includedFiles, boolean overBudget) {
    if (FileFacts.rows(files) == 0) {
      return "The table has no rows.";
    } else if (includedFiles == 0) {
      return "No file is within --where and --min-age.";
    } else if (overBudget) {
      return "No rewrite that fits in --max-rewrite would skip enough more rows to pay. A larger budget would gain more.";
    } else if (families.stream().allMatch(family -> family.size() == 1)) {
      return (partitions() == 1 ? "The table" : "Each partition")
          + " fits in one file of the target size, so there are no files to tell apart."
          + " Use a smaller --target-file-size to split it, or --full to order the rows inside.";
    }
    return "The files"
        + (includedFiles < files.size() ? " within --where and --min-age" : "")
        + " are near the target size, and rewriting them would not skip enough more rows to pay. Use --full to rewrite them anyway.";
  }

  List<String> notes(SkipRatios before, SkipRatios expected) {
    List<String> notes = new ArrayList<>();
    List<Box> rowGroups = Boxes.of(files).rowGroups();
    for (int key = 0; key < goal.keys().size() && !rowGroups.isEmpty(); key++) {
      String name = goal.keys().get(key).name();
      Bounds all = Bounds.Rangeless.EMPTY;
      for (Box rowGroup : rowGroups) {
        all = all.union(rowGroup.bounds().get(columns.indexOf(goal.keys().get(key))));
      }
      if (all == Bounds.Rangeless.EMPTY) {
        notes.add("Key " + name + " is null in every row, so it adds nothing to the layout.");
      } else if (all instanceof Bounds.Range range && range.min().equals(range.max())) {
        notes.add("Key " + name + " has only one value, so it adds nothing to the layout.");
      }
    }
    if (families.size() > partitions()) {
      notes.add(
          "Some files of one partition differ in their columns, types or calendar, and are laid out apart, since merging them would change what readers see.");
    }
    if (expected.overall().byFile() < before.overall().byFile() - NOTICEABLE) {
      notes.add(
          goal.strategy() == Strategy.SORT
              ? "Fewer rows are skipped on average than before: a sort serves its first key, and larger files are skipped less often."
              : "Fewer, larger files skip fewer rows by file. A smaller --target-file-size would skip more.");
    }
    return notes;
  }

  private long partitions() {
    return files.stream().map(file -> file.file().partition()).distinct().count();
  }
}
