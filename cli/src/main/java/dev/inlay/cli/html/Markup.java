package dev.inlay.cli.html;

import dev.inlay.cli.report.Page;
import dev.inlay.cli.report.Printable;
import dev.inlay.cli.report.Screen;
import dev.inlay.cli.report.Units;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Builds HTML. Text is always escaped; tags and attributes must not come from the user. */
final class Markup {
  /** The terminal's first lines, which the page's heading says already. */
  private static final List<String> IN_HEADING = List.of("Table", "Query");

  private final StringBuilder html = new StringBuilder();

  Markup raw(String markup) {
    html.append(markup);
    return this;
  }

  Markup text(String text) {
    return raw(
        Printable.escape(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"));
  }

  /** {@code tag} is a name and any attributes, such as {@code p class=hint}. */
  Markup element(String tag, String text) {
    return element(tag, () -> text(text));
  }

  Markup element(String tag, Runnable content) {
    raw("<" + tag + ">");
    content.run();
    return raw("</" + tag.split(" ", 2)[0] + ">");
  }

  void card(String title, String hint, Runnable content) {
    element(
        "section",
        () -> {
          element("h2", title).element("p class=hint", hint);
          content.run();
        });
  }

  void tile(String label, String value, String detail) {
    element(
        "div class=tile",
        () -> element("span", label).element("b", value).element("small", detail));
  }

  void table(String kind, List<String> headings, Runnable rows) {
    raw("<div class=scroll><table class=" + kind + "><thead>");
    element("tr", () -> headings.forEach(heading -> element("th", heading)));
    raw("</thead><tbody>");
    rows.run();
    raw("</tbody></table></div>");
  }

  void cells(String... texts) {
    for (String text : texts) {
      element("td", text);
    }
  }

  /** A cell with the share of rows that is skipped. */
  void bar(double skipped) {
    String percent = Units.percent(skipped);
    raw(
        "<td class=bar><div><i><u style=\"width:"
            + percent
            + "\"></u></i>"
            + percent
            + "</div></td>");
  }

  /** Shows the sentences that the terminal shows. */
  void facts(Consumer<Page> writer) {
    Page page = new Page(Screen.PLAIN);
    writer.accept(page);
    raw("<dl>");
    for (Page.Item item : page.items()) {
      if (!IN_HEADING.contains(item.label())) {
        String tone = " class=" + item.tone().name().toLowerCase(Locale.ROOT);
        element("dt" + tone, item.label()).element("dd" + tone, item.text());
      }
    }
    raw("</dl>");
  }

  @Override
  public String toString() {
    return html.toString();
  }
}
