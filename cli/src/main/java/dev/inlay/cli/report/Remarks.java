package dev.inlay.cli.report;

import java.util.List;

/** Lists sentences under a label, and keeps a long list from burying the report. */
final class Remarks {
  private static final int SHOWN = 10;

  private Remarks() {}

  static void write(Page page, Page.Tone tone, String label, List<String> sentences) {
    sentences.stream().limit(SHOWN).forEach(sentence -> page.item(tone, label, sentence));
    if (sentences.size() > SHOWN) {
      page.item("", "And " + Units.number(sentences.size() - SHOWN) + " more, which --json lists.");
    }
  }

  static void writeRefusals(Page page, List<String> refusals) {
    write(
        page,
        Page.Tone.WARNING,
        "Warning",
        refusals.stream().map(reason -> "A real run would be refused because: " + reason).toList());
  }
}
