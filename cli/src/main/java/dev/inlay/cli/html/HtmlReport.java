package dev.inlay.cli.html;

import dev.inlay.cli.report.BatchReport;
import dev.inlay.cli.report.DemoReport;
import dev.inlay.cli.report.ExplainReport;
import dev.inlay.cli.report.Report;
import dev.inlay.cli.report.RunReport;
import dev.inlay.cli.report.ScanReport;
import dev.inlay.cli.report.SuggestionReport;
import dev.inlay.cli.report.TableHeading;
import dev.inlay.cli.report.Turn;
import dev.inlay.cli.report.Units;
import dev.inlay.cli.report.Version;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** One page for the results on one table or many. It loads nothing and runs nothing. */
public final class HtmlReport {
  static final String RANGES_HINT =
      "Each bar runs from one file's minimum to its maximum. Short bars in a staircase prune well; long ones are always read. Equal lengths of an axis hold about equal numbers of rows.";

  private static final String HEAD =
      """
      <!doctype html>
      <html lang=en><meta charset=utf-8>
      <meta http-equiv=Content-Security-Policy content="default-src 'none'; style-src 'unsafe-inline'">
      <meta name=viewport content="width=device-width, initial-scale=1">
      """;

  private final Markup articles = new Markup();
  private final List<List<String>> rows = new ArrayList<>();
  private String title = "";

  /** Draws at once, so that the result need not be kept. */
  public void add(Turn turn) {
    Report report = turn.report() instanceof DemoReport demo ? demo.run() : turn.report();
    articles.raw("\n<article id=t" + rows.size() + ">");
    rows.add(BatchReport.row(turn));
    if (report instanceof RunReport run) {
      heading(run.status().replace('-', ' '), run.table());
      RunPage.write(articles, run);
    } else if (report instanceof ScanReport scan) {
      heading("scan", scan.table());
      new ScanPage(articles, scan).write(scan);
    } else if (report instanceof SuggestionReport suggestion) {
      heading("no keys", suggestion.scan().table());
      new ScanPage(articles, suggestion.scan()).write(suggestion);
    } else if (report instanceof ExplainReport explain) {
      heading("explain", explain.table());
      new ExplainPage(articles, explain).write();
    } else {
      heading(turn.status(), new TableHeading(turn.table(), ""));
      articles.element("section", () -> articles.facts(report::writeText));
    }
    articles.raw("</article>");
  }

  private void heading(String status, TableHeading table) {
    String location = table.location().replaceFirst("/$", "");
    title = location.substring(location.lastIndexOf('/') + 1);
    articles.raw("<header><h1>").element("bdi", title);
    articles.element("span class=\"status " + status + '"', status).raw("</h1><p>");
    articles.element("bdi", location);
    articles.text(table.format().isEmpty() ? "" : " · " + table.format()).raw("</p></header>");
  }

  public String text(Instant now) {
    Markup page = new Markup().raw(HEAD);
    String subject = rows.size() == 1 ? title : Units.count(rows.size(), "table");
    page.element("title", subject + " · Inlay").raw("<style>" + style() + "</style><main>");
    if (rows.size() > 1) {
      page.element("header", () -> page.element("h1", subject));
      page.element(
          "section", () -> page.table("tables", BatchReport.HEADINGS, () -> overview(page)));
    }
    page.raw(articles.toString());
    String made =
        now.truncatedTo(ChronoUnit.SECONDS).toString().replace('T', ' ').replace("Z", " UTC");
    return page.element("footer", "Inlay " + Version.current().number() + " · " + made)
        + "</main></html>\n";
  }

  private void overview(Markup page) {
    for (int at = 0; at < rows.size(); at++) {
      List<String> row = rows.get(at);
      page.raw("<tr><td>").element("a href=#t" + at, row.get(0));
      page.raw("<td>").element("span class=\"status " + row.get(1) + '"', row.get(1));
      page.cells(row.subList(2, row.size()).toArray(String[]::new));
    }
  }

  private static String style() {
    try (InputStream css = HtmlReport.class.getResourceAsStream("report.css")) {
      return new String(Objects.requireNonNull(css).readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
