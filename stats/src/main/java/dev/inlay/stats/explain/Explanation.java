package dev.inlay.stats.explain;

import static java.util.Objects.requireNonNull;

import dev.inlay.stats.workload.Filter;
import dev.inlay.stats.workload.Match;
import dev.inlay.stats.workload.Query;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What one query reads, and why.
 *
 * @param stages what is left after each; a table without manifests lacks that stage
 * @param verdicts for each file of the snapshot, by its partition and file-level statistics
 * @param notPushed the predicates that skip nothing, with the reasons
 * @param notes whole sentences
 */
public record Explanation(
    Query query,
    Map<Stage, Amount> stages,
    List<Match> verdicts,
    List<Filter.Opaque> notPushed,
    Optional<Suggestion> suggestion,
    List<String> notes) {
  /**
   * Partition filters that change no result on the table's present files.
   *
   * @param query the whole statement with them, if it is simple enough to edit
   * @param partitions how many they leave
   */
  public record Suggestion(String filter, Optional<String> query, long partitions) {}

  public long files(Match verdict) {
    return Collections.frequency(verdicts, verdict);
  }

  public Amount after(Stage stage) {
    return requireNonNull(stages.get(stage), stage.label());
  }
}
