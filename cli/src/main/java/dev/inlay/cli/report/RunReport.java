package dev.inlay.cli.report;

import dev.inlay.cli.job.Needs;
import dev.inlay.cli.job.Outcome;
import dev.inlay.cli.job.Request;
import dev.inlay.planner.Group;
import dev.inlay.planner.Plan;
import dev.inlay.planner.SkipRatios;
import dev.inlay.table.Column;
import dev.inlay.table.Table;
import dev.inlay.table.Tidying;
import dev.inlay.zorder.Strategy;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a run or a dry run found, does, gains and costs.
 *
 * @param expiresReplacedFiles as in {@link Table#expiresReplacedFiles}
 * @param refusals why a dry run's plan could not be carried out
 */
public record RunReport(
    TableHeading table,
    boolean expiresReplacedFiles,
    Request request,
    Outcome outcome,
    List<String> refusals,
    Duration elapsed)
    implements Report {
  private static final SkipRatios NO_ROWS = new SkipRatios(List.of(), new SkipRatios.Ratio(0, 0));
  private static final double NOTICEABLE_FACTOR = 1.05;

  /** Whether there was anything to rewrite. */
  public boolean hasWork() {
    return whyNothing() == null;
  }

  /** As JSON spells it. */
  public String status() {
    return outcome.status().name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The forecast of a dry run, or what a run measured; null if there is none. */
  public @Nullable SkipRatios result() {
    Plan plan = outcome.plan();
    return request.dryRun() && plan != null ? plan.expected() : outcome.after();
  }

  private @Nullable String whyNothing() {
    if (outcome.plan() != null) {
      return outcome.plan().whyNothing();
    }
    return outcome.outOfTime()
        ? "The time (--max-time) ran out before there was a plan. The table is as it was."
        : "The table has no files.";
  }

  @Override
  public void writeText(Page page) {
    table.writeText(page, outcome.before());
    if (outcome.plan() != null && hasWorkload()) {
      WorkloadSummary.writeText(page, outcome.plan().workload());
    }
    writeWork(page);
    if (outcome.plan() != null) {
      Ranking.writeText(page, outcome.plan().selection(), request.dryRun());
    }
    page.gap();
    Remarks.write(page, Page.Tone.BAD, "Lost", outcome.lost());
    Remarks.writeRefusals(page, refusals);
    Remarks.write(page, Page.Tone.HEADING, "Note", outcome.notes());
  }

  void writeWork(Page page) {
    Plan plan = outcome.plan();
    if (plan == null && outcome.outOfTime()) {
      page.item(Page.Tone.WARNING, "Partial", String.valueOf(whyNothing()));
    } else if (plan == null || !hasWork()) {
      page.item(
          "Result",
          (outcome.status() == Outcome.Status.OPTIMIZED
                  ? "Only the metadata was tidied. "
                  : "Nothing to do. ")
              + whyNothing());
    } else {
      writeAction(page, plan);
      SkipRatios result = result();
      if (result != null && outcome.filesRewritten() > 0) {
        writeGain(page, plan.before().overall(), result.overall());
      }
      if (outcome.filesRewritten() > 0) {
        page.item("Disk", disk());
      }
      if (request.dryRun()) {
        page.item("Memory", memory());
      }
    }
    Tidying tidying = outcome.tidying();
    if (tidying != null && tidying.committed()) {
      page.item(
          "Log",
          Units.count(tidying.manifestsBefore(), "manifest")
              + " before, "
              + tidying.manifestsAfter()
              + " after"
              + (tidying.deleteFilesBefore() == 0
                  ? "."
                  : "; "
                      + Units.count(tidying.deleteFilesBefore(), "delete file")
                      + " before, "
                      + tidying.deleteFilesAfter()
                      + " after."));
    }
    if (plan != null && outcome.before().rows() > 0) {
      page.gap();
      skipTable().writeText(page, hasWork());
    }
  }

  private void writeAction(Page page, Plan plan) {
    int newFiles = outcome.filesAfter() - plan.filesBefore() + outcome.filesRewritten();
    String action =
        Units.count(outcome.filesRewritten(), "file")
            + " ("
            + Units.bytes(outcome.bytesRewritten())
            + ") into "
            + Units.count(newFiles, "file")
            + (request.dryRun()
                ? " (target size " + Units.bytes(plan.goal().targetFileBytes())
                : " (" + Units.bytes(outcome.bytesWritten()))
            + "), "
            + (partitioning().isEmpty()
                ? ""
                : "partitioned by " + String.join(", ", partitioning()) + " and ")
            + (strategy() == Strategy.SORT ? "sorted" : "Z-ordered")
            + " by "
            + String.join(", ", keys());
    if (request.dryRun()) {
      page.item("Plan", "Rewrite " + action + ". This is a dry run: nothing was written.");
    } else if (!outcome.lost().isEmpty() || outcome.outOfTime()) {
      page.item(
          Page.Tone.WARNING,
          "Partial",
          "Of "
              + Units.count(plan.filesRewritten(), "file")
              + " planned, rewrote "
              + (outcome.filesRewritten() == 0 ? "none" : action)
              + ". The rest stay as they were.");
    } else {
      page.item(Page.Tone.GOOD, "Done", "Rewrote " + action + ", in " + Units.time(elapsed) + ".");
    }
    if (outcome.outOfTime()) {
      page.item(
          Page.Tone.WARNING,
          "Time",
          outcome.filesRewritten() > 0
              ? "Stopped at --max-time. Further runs go on from here."
              : "Stopped at --max-time before any group of files was finished. Allow more time, or make the groups smaller with --max-rewrite.");
    }
    if (plan.overBudget()) {
      page.item(
          Page.Tone.WARNING,
          "Budget",
          "More is worth rewriting than --max-rewrite allows. Further runs go on from here.");
    }
  }

  /** Speaks of row groups where only they gain, as in a table of one file. */
  private void writeGain(Page page, SkipRatios.Ratio before, SkipRatios.Ratio after) {
    boolean byRowGroup =
        !gains(before.byFile(), after.byFile()) && gains(before.byRowGroup(), after.byRowGroup());
    double was = byRowGroup ? before.byRowGroup() : before.byFile();
    double is = byRowGroup ? after.byRowGroup() : after.byFile();
    String reads =
        (byRowGroup ? "By skipping row groups, a" : "A")
            + (hasWorkload()
                ? " query of the workload "
                : " narrow filter on " + (keys().size() == 1 ? "the key " : "one of the keys "))
            + (request.dryRun() ? "would read " : "reads ")
            + Units.percent(1 - is)
            + " of the rows instead of "
            + Units.percent(1 - was);
    if (gains(was, is)) {
      page.item(
          Page.Tone.GOOD,
          "Gain",
          reads + (is < 1 ? ": " + Units.decimal((1 - was) / (1 - is)) + " times fewer." : "."));
    } else {
      page.item(Page.Tone.WARNING, "No gain", reads + ".");
    }
  }

  private static boolean gains(double skippedBefore, double skippedAfter) {
    return 1 - skippedBefore > NOTICEABLE_FACTOR * (1 - skippedAfter);
  }

  private String disk() {
    if (request.output() != null) {
      return "The new folder "
          + request.output()
          + (request.dryRun() ? " would take about " : " takes ")
          + Units.bytes(extraBytes())
          + ". The table stays as it is.";
    }
    String kept =
        !expiresReplacedFiles
            ? "stay for time travel and undo until the table's old snapshots are expired or vacuumed."
            : request.retain().isZero()
                ? "are not kept (--retain 0), so there is no undo."
                : "stay for undo; the first run after "
                    + Units.time(request.retain())
                    + " deletes them (--retain).";
    return (request.dryRun()
            ? "Needs about " + Units.bytes(extraBytes()) + " more. The replaced files "
            : "The replaced files (" + Units.bytes(outcome.bytesRewritten()) + ") ")
        + kept;
  }

  /** The new files stand beside the old. */
  private long extraBytes() {
    Plan plan = outcome.plan();
    return request.dryRun() && plan != null
        ? plan.groups().stream().mapToLong(Group::expectedBytes).sum()
        : outcome.bytesWritten();
  }

  private String memory() {
    Needs needs = outcome.needs();
    if (needs.tempDirectory() == null) {
      return "Needs up to "
          + Units.bytes(needs.memoryBytes())
          + " on the driver (--driver-memory), and about "
          + Units.bytes(needs.tempBytes())
          + " of shuffle disk over all executors.";
    }
    return "Needs up to "
        + Units.bytes(needs.memoryBytes())
        + " (--memory), and "
        + (needs.tempBytes() == 0
            ? "no temporary disk."
            : "about "
                + Units.bytes(needs.tempBytes())
                + " of temporary disk in "
                + needs.tempDirectory()
                + ".")
        + (needs.waves() > 1
            ? " For lack of more, the table is read " + needs.waves() + " times (--temp-dir)."
            : "");
  }

  @Override
  public void writeJson(Json json) {
    Plan plan = outcome.plan();
    json.put("status", status());
    table.writeJson(json);
    json.put("keys", keys())
        .put("partitionBy", partitioning())
        .put("strategy", strategy().name().toLowerCase(Locale.ROOT))
        .put("rows", outcome.before().rows())
        .put("deletedRows", outcome.before().deletedRows())
        .put("bytes", outcome.before().bytes())
        .object(
            "files",
            () ->
                json.put("before", outcome.before().files().size())
                    .put("after", outcome.filesAfter())
                    .put("rewritten", outcome.filesRewritten()))
        .put("bytesRewritten", outcome.bytesRewritten())
        .put("bytesWritten", outcome.bytesWritten())
        .put("extraDiskBytes", extraBytes())
        .put("memoryBytes", outcome.needs().memoryBytes())
        .put("tempDiskBytes", outcome.needs().tempBytes());
    Tidying tidying = outcome.tidying();
    if (tidying != null) {
      json.object(
              "manifests",
              () ->
                  json.put("before", tidying.manifestsBefore())
                      .put("after", tidying.manifestsAfter()))
          .object(
              "deleteFiles",
              () ->
                  json.put("before", tidying.deleteFilesBefore())
                      .put("after", tidying.deleteFilesAfter()));
    }
    json.put("outOfTime", outcome.outOfTime());
    if (plan != null || !outcome.outOfTime()) {
      skipTable().writeJson(json);
    }
    if (plan != null) {
      json.put("targetFileBytes", plan.goal().targetFileBytes())
          .put("overBudget", plan.overBudget());
      if (hasWorkload()) {
        WorkloadSummary.writeJson(json, plan.workload());
        Ranking.writeJson(json, plan.selection());
      }
    }
    if (request.output() != null) {
      json.put("output", request.output().location());
    } else if (expiresReplacedFiles) {
      json.put("retainSeconds", request.retain().toSeconds());
    }
    String whyNothing = whyNothing();
    if (whyNothing != null) {
      json.put("whyNothing", whyNothing);
    }
    json.put("lost", outcome.lost())
        .put("refusals", refusals)
        .put("notes", outcome.notes())
        .put("seconds", elapsed.toMillis() / 1000.0);
  }

  private SkipTable skipTable() {
    Plan plan = outcome.plan();
    return plan == null
        ? new SkipTable(keys(), NO_ROWS, NO_ROWS, request.dryRun() ? null : NO_ROWS)
        : new SkipTable(keys(), plan.before(), plan.expected(), outcome.after());
  }

  public boolean hasWorkload() {
    return outcome.plan() != null && !outcome.plan().workload().queries().isEmpty();
  }

  private Strategy strategy() {
    return outcome.plan() == null
        ? Objects.requireNonNullElse(request.strategy(), Strategy.ZORDER)
        : outcome.plan().goal().strategy();
  }

  public List<String> keys() {
    return outcome.plan() == null
        ? List.of()
        : outcome.plan().goal().keys().stream().map(Column::name).toList();
  }

  private List<String> partitioning() {
    return outcome.plan() == null
        ? List.of()
        : outcome.plan().selection().partitioning().stream().map(Object::toString).toList();
  }
}
