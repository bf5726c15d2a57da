package dev.inlay.cli.job;

import dev.inlay.planner.Group;
import dev.inlay.rewriter.Rewriter;
import dev.inlay.rewriter.Rewriting;
import dev.inlay.table.Parallel;
import dev.inlay.table.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** Rewrites on this machine: a large group on all threads, small ones side by side. */
record LocalEngine(Machine machine, Rewriter rewriter) implements Engine {
  private static final long SMALL_GROUP_BYTES = 64 << 20;
  private static final int SMALL_GROUPS_PER_THREAD = 32;

  @Override
  public int cores() {
    return machine.threads();
  }

  @Override
  public long rowGroupWeight() {
    return machine.resources().rowGroupWeight();
  }

  @Override
  public long groupBytes() {
    return machine.groupBytes();
  }

  @Override
  public Needs needs(List<Group> groups, Machine left) {
    return Needs.of(groups, left);
  }

  @Override
  public List<List<Group>> rounds(List<Group> groups) {
    long smallBytes = Math.min(SMALL_GROUP_BYTES, machine.resources().unspilledBytes() / cores());
    Predicate<Group> isSmall =
        group -> groups.size() >= cores() && group.uncompressedBytes() < smallBytes;
    List<Group> small = groups.stream().filter(isSmall).toList();
    List<List<Group>> rounds = new ArrayList<>();
    int step = SMALL_GROUPS_PER_THREAD * cores();
    for (int from = 0; from < small.size(); from += step) {
      rounds.add(small.subList(from, Math.min(small.size(), from + step)));
    }
    groups.stream().filter(isSmall.negate()).forEach(group -> rounds.add(List.of(group)));
    return rounds;
  }

  @Override
  public void run(List<Group> round, Transaction transaction, BiConsumer<Group, Rewriting> work) {
    Parallel.run(
        round.size(),
        cores(),
        (thread, at) ->
            work.accept(round.get(at), round.size() == 1 ? rewriter : rewriter.forThread(thread)));
  }
}
