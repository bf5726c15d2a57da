package dev.inlay.planner;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The rewrite of one group.
 *
 * @param boxes the forecast statistics of its new files
 */
record Move(Group group, Boxes boxes) {
  /** Opening a file costs about as much as reading this share of one. */
  private static final double OPENING = 0.01;

  /** How many fewer rows a filter reads afterwards. */
  double gain(Usage usage) {
    return usage.rowsRead(FileFacts.boxes(group.inputs())) - usage.rowsRead(boxes.files());
  }

  private double gainPerByte(Usage usage) {
    double merged = (double) group.inputs().size() / group.shape().files() - 1;
    return (gain(usage) + OPENING * merged * group.rows()) / group.bytes();
  }

  /** Spends a budget on the best gains per byte first. */
  static List<Move> within(long budgetBytes, List<Move> moves, Usage usage) {
    if (moves.stream().mapToLong(move -> move.group.bytes()).sum() <= budgetBytes) {
      return moves;
    }
    double[] gains = moves.stream().mapToDouble(move -> move.gainPerByte(usage)).toArray();
    List<Move> taken = new ArrayList<>();
    long left = budgetBytes;
    for (int at :
        IntStream.range(0, gains.length)
            .boxed()
            .sorted(Comparator.comparingDouble(index -> -gains[index]))
            .toList()) {
      if (moves.get(at).group.bytes() <= left) {
        left -= moves.get(at).group.bytes();
        taken.add(moves.get(at));
      }
    }
    return taken;
  }
}
