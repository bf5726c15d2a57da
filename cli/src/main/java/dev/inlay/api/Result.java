package dev.inlay.api;

import dev.inlay.cli.job.Outcome;
import dev.inlay.cli.report.Json;
import dev.inlay.cli.report.RunReport;
import dev.inlay.planner.Plan;
import dev.inlay.planner.SkipRatios;
import java.util.List;
import java.util.OptionalDouble;

/**
 * What a run did, or a dry run would do. A skip ratio is the share of the table's rows in files
 * that a query rules out; both are 0 if there was no plan.
 *
 * @param skipRatioAfter measured from the committed statistics; empty in a dry run
 * @param lost why each group that met another writer was dropped; run again to rewrite those
 * @param refusals in a dry run, why a run would be refused
 * @param json all that {@code --json} prints
 */
public record Result(
    Status status,
    List<String> keys,
    int filesBefore,
    int filesAfter,
    long bytesRewritten,
    double skipRatioBefore,
    double skipRatioExpected,
    OptionalDouble skipRatioAfter,
    List<String> lost,
    List<String> refusals,
    List<String> notes,
    String json) {
  /** {@code PARTIAL} means that a budget, the time or another writer left work for the next run. */
  public enum Status {
    OPTIMIZED,
    PARTIAL,
    DRY_RUN,
    NOTHING_TO_DO
  }

  static Result of(RunReport report) {
    Outcome outcome = report.outcome();
    Plan plan = outcome.plan();
    SkipRatios after = outcome.after();
    return new Result(
        Status.valueOf(outcome.status().name()),
        report.keys(),
        outcome.before().files().size(),
        outcome.filesAfter(),
        outcome.bytesRewritten(),
        plan == null ? 0 : plan.before().overall().byFile(),
        plan == null ? 0 : plan.expected().overall().byFile(),
        after == null ? OptionalDouble.empty() : OptionalDouble.of(after.overall().byFile()),
        List.copyOf(outcome.lost()),
        List.copyOf(report.refusals()),
        List.copyOf(outcome.notes()),
        Json.of(report));
  }

  /** The share of the rows that queries read before and that the plan spares them. */
  public double gain() {
    return skipRatioBefore >= 1 ? 0 : (skipRatioExpected - skipRatioBefore) / (1 - skipRatioBefore);
  }
}
