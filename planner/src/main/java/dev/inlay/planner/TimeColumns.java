package dev.inlay.planner;

import dev.inlay.table.Column;

/** Reads the values of date and timestamp columns as times. */
final class TimeColumns {
  private TimeColumns() {}

  /** 0 for a column of any other type. */
  static double secondsPerUnit(Column column) {
    return switch (column.type().domain()) {
      case "date" -> 86_400;
      case "timestamp(ms)" -> 1e-3;
      case "timestamp(us)" -> 1e-6;
      case "timestamp(ns)" -> 1e-9;
      default -> 0;
    };
  }
}
