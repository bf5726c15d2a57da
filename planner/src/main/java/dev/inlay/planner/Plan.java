package dev.inlay.planner;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run would do, and what it would gain.
 *
 * @param groups empty if there is nothing to do
 * @param whyNothing the reason then, as a sentence
 * @param notes what the user should know about the keys and the result, as sentences
 */
public record Plan(
    Goal goal,
    List<Group> groups,
    int filesBefore,
    SkipRatios before,
    SkipRatios expected,
    @Nullable String whyNothing,
    List<String> notes) {
  public int filesRewritten() {
    return groups.stream().mapToInt(group -> group.inputs().size()).sum();
  }

  public long bytesRewritten() {
    return groups.stream().mapToLong(Group::bytes).sum();
  }

  public long rowsRewritten() {
    return groups.stream().mapToLong(Group::rows).sum();
  }

  public int filesAfter() {
    return filesBefore
        - filesRewritten()
        + groups.stream().mapToInt(group -> group.shape().files()).sum();
  }
}
