package dev.inlay.cli.html;

import dev.inlay.cli.report.Units;
import dev.inlay.planner.Footprint.Extent;
import dev.inlay.table.Snapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Draws files by their bounds, and colours those that one filter reads. Of many files it draws an
 * even pick, so that size and clutter do not grow with the table; the captions count them all.
 */
record Charts(Markup html) {
  private static final int MOST_BOXES = 600;
  private static final int MOST_RANGES = 96;
  private static final int ROW_HEIGHT = 10;

  /** A few files stay bars, and do not swell to fill the chart. */
  private static final int LEAST_ROWS = 8;

  private static final double GOLDEN_RATIO = 0.6180339887498949;

  /**
   * The table at one moment.
   *
   * @param read which files a given query reads; null to take an example filter on the column
   */
  record View(String title, List<Extent> files, @Nullable IntPredicate read) {
    static View of(String title, Snapshot snapshot, @Nullable IntPredicate read) {
      return new View(
          title,
          snapshot.files().stream()
              .map(file -> new Extent(file.rows(), file.bounds(), file.partition()))
              .toList(),
          read);
    }

    IntPredicate readBy(Axis probed) {
      return read != null ? read : at -> probed.probeReads(files.get(at));
    }

    /** Partitions that cover the same values would hide each other, so the largest stands in. */
    View untangled(Axis x, Axis y) {
      Map<Object, List<Extent>> partitions =
          files.stream().collect(Collectors.groupingBy(Extent::partition));
      if (read != null || partitions.size() < 2) {
        return this;
      }
      List<Extent> largest =
          Collections.max(
              partitions.values(),
              Comparator.comparingLong(some -> some.stream().mapToLong(Extent::rows).sum()));
      return x.isMostlyCoveredBy(largest) && y.isMostlyCoveredBy(largest)
          ? new View(title + ", largest partition", largest, null)
          : this;
    }

    long count(Axis probed) {
      return IntStream.range(0, files.size()).filter(readBy(probed)).count();
    }
  }

  /** The example filter is on the vertical axis. */
  void boxes(Axis x, Axis y, List<View> views) {
    html.card(
        "Files on " + x.column().name() + " and " + y.column().name(),
        "Each box spans one file's minimum and maximum. A filter reads every box that it touches, so small boxes are best. Files that differ only in other columns lie on top of each other.",
        () -> {
          legend(views.get(0).read() == null ? "a filter for " + y.probeText() : "the query above");
          html.element(
              "div class=figures",
              () -> views.forEach(view -> boxFigure(x, y, view.untangled(x, y))));
        });
  }

  private void boxFigure(Axis x, Axis y, View view) {
    int[] drawn = pick(view.files().size(), MOST_BOXES);
    IntPredicate read = view.readBy(y);
    html.raw("<figure class=boxes>");
    caption(view.title(), "", view, y, drawn.length);
    html.element("div class=name", y.column().name());
    html.element("div class=y", () -> y.labels().forEach(label -> html.element("span", label)));
    open(Axis.LENGTH);
    boxGroup("skip", x, y, view, IntStream.of(drawn).filter(read.negate()).toArray());
    boxGroup("read", x, y, view, IntStream.of(drawn).filter(read).toArray());
    if (view.read() == null) {
      html.raw("<path d=\"M0 " + (Axis.LENGTH - y.probe()) + "h" + Axis.LENGTH + "\"/>");
    }
    html.raw("</svg>");
    labels(x);
    html.element("div class=under", x.column().name()).raw("</figure>");
  }

  /** The deeper the boxes lie on each other, the fainter each one is. */
  private void boxGroup(String kind, Axis x, Axis y, View view, int[] files) {
    List<Axis.Span> across = IntStream.of(files).mapToObj(view.files()::get).map(x::span).toList();
    List<Axis.Span> up = IntStream.of(files).mapToObj(view.files()::get).map(y::span).toList();
    StringBuilder boxes = new StringBuilder();
    double depth = 0;
    for (int at = 0; at < files.length; at++) {
      for (int other = 0; other < files.length; other++) {
        if (across.get(other).holdsMiddleOf(across.get(at))
            && up.get(other).holdsMiddleOf(up.get(at))) {
          depth += 1.0 / files.length;
        }
      }
      Axis.Span side = up.get(at);
      boxes.append(
          rectangle(across.get(at), Axis.LENGTH - side.from() - side.length(), side.length()));
    }
    long opacity = Math.round(Math.max(1, 50 / Math.max(1, depth)));
    html.raw("<g class=" + kind + " fill-opacity=\"" + opacity / 100.0 + "\">" + boxes + "</g>");
  }

  /** {@code details} stand in the captions, one for each view. */
  void ranges(Axis axis, List<View> views, List<String> details) {
    html.raw("<div class=column><h3>");
    html.element("bdi", axis.column().name()).element("small", axis.column().type().name());
    html.raw("</h3><div class=figures>");
    for (int at = 0; at < views.size(); at++) {
      rangeFigure(axis, views.get(at), details.get(at));
    }
    html.raw("</div></div>");
  }

  private void rangeFigure(Axis axis, View view, String detail) {
    List<Axis.Span> spans = view.files().stream().map(axis::span).toList();
    List<Integer> order = new ArrayList<>(IntStream.range(0, spans.size()).boxed().toList());
    order.sort(Comparator.comparingInt(at -> 2 * spans.get(at).from() + spans.get(at).length()));
    int[] drawn = pick(order.size(), MOST_RANGES);
    int height = ROW_HEIGHT * Math.max(LEAST_ROWS, drawn.length);
    IntPredicate read = view.readBy(axis);
    StringBuilder skipped = new StringBuilder();
    StringBuilder touched = new StringBuilder();
    for (int row = 0; row < drawn.length; row++) {
      int file = order.get(drawn[row]);
      (read.test(file) ? touched : skipped)
          .append(rectangle(spans.get(file), ROW_HEIGHT * row + 1, ROW_HEIGHT - 2));
    }
    html.raw("<figure class=ranges>");
    caption(view.title(), detail, view, axis, drawn.length);
    open(height);
    html.raw("<g class=skip>" + skipped + "</g><g class=read>" + touched + "</g>");
    if (view.read() == null && !axis.marks().isEmpty()) {
      html.raw("<path d=\"M" + axis.probe() + " 0v" + height + "\"/>");
    }
    html.raw("</svg>");
    labels(axis);
    html.raw("</figure>");
  }

  void legend(String filter) {
    html.raw("<p class=legend><span><i class=read></i>").text("Read by " + filter);
    html.raw("</span><span><i class=skip></i>Skipped</span></p>");
  }

  private void caption(String title, String detail, View view, Axis probed, int drawn) {
    html.raw("<figcaption>").element("b", title);
    html.text(
        ": "
            + Units.number(view.count(probed))
            + " of "
            + Units.count(view.files().size(), "file")
            + " read"
            + (drawn < view.files().size() ? " (" + drawn + " drawn)" : ""));
    html.element("small", detail).raw("</figcaption>");
  }

  private void open(int height) {
    html.raw(
        "<svg role=img aria-label=\"The files' bounds\" preserveAspectRatio=none viewBox=\"0 0 "
            + Axis.LENGTH
            + " "
            + height
            + "\">");
  }

  private void labels(Axis axis) {
    html.element("div class=x", () -> axis.labels().forEach(label -> html.element("span", label)));
  }

  private static String rectangle(Axis.Span across, int top, int height) {
    return "<rect x="
        + across.from()
        + " y="
        + top
        + " width="
        + across.length()
        + " height="
        + height
        + " />";
  }

  /**
   * One from each equal stretch, at an offset that falls into step with no pattern of the files.
   */
  private static int[] pick(int count, int most) {
    return count <= most
        ? IntStream.range(0, count).toArray()
        : IntStream.range(0, most)
            .map(at -> (int) ((at + at * GOLDEN_RATIO % 1) * count / most))
            .toArray();
  }
}
