package dev.inlay.rewriter.write;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Tries a column's styles on one page now and then, and keeps to the winner in between. One per
 * thread.
 */
final class StyleChooser {
  /** A slower style must be this much smaller. */
  static final double WORTHWHILE = 0.93;

  private static final int CHUNKS_PER_TRIAL = 24;

  /** A smaller page says little, and its bytes hardly matter. */
  private static final int LEAST_TRIAL_VALUES = 512;

  private final Map<List<String>, Verdict> verdicts = new HashMap<>();

  private record Verdict(Style style, int chunksLeft) {}

  /** Compresses the page at hand in a style. */
  interface Trial {
    int bytes(Style style) throws IOException;
  }

  Style choose(List<String> column, List<Style> candidates, int pageValues, Trial trial)
      throws IOException {
    Verdict last = verdicts.get(column);
    if (last != null && last.chunksLeft > 0 && candidates.contains(last.style)) {
      verdicts.put(column, new Verdict(last.style, last.chunksLeft - 1));
      return last.style;
    } else if (candidates.size() == 1 || pageValues < LEAST_TRIAL_VALUES) {
      return Style.PLAIN;
    }
    Style best = Style.PLAIN;
    double bar = Double.POSITIVE_INFINITY;
    for (Style style : candidates) {
      int bytes = trial.bytes(style);
      if (bytes < bar) {
        best = style;
        bar = bytes * WORTHWHILE;
      }
    }
    verdicts.put(column, new Verdict(best, CHUNKS_PER_TRIAL));
    return best;
  }
}
