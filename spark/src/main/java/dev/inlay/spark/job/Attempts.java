package dev.inlay.spark.job;

import dev.inlay.rewriter.RewriteTask;
import dev.inlay.table.Parallel;
import dev.inlay.table.Transaction;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The files that tasks write for one rewrite. Each attempt gets its own, under a <em>ticket</em>,
 * from the transaction, which also clears them after a crash. Closing discards all but those kept.
 */
final class Attempts implements AutoCloseable {
  private final long id;
  private final RewriteTask task;
  private final Transaction transaction;
  private final int threads;
  private final Runnable onClose;
  private final List<Transaction.NewFile> byTicket;
  private final BitSet granted = new BitSet();
  private final BitSet kept = new BitSet();

  /** Names every first attempt now, since a name on S3 takes requests and tasks ask one by one. */
  Attempts(long id, RewriteTask task, Transaction transaction, int threads, Runnable onClose) {
    this.id = id;
    this.task = task;
    this.transaction = transaction;
    this.threads = threads;
    this.onClose = onClose;
    List<Integer> numbers = IntStream.range(0, task.layout().shape().files()).boxed().toList();
    byTicket = new ArrayList<>(Parallel.map(numbers, threads, task.outputs()::apply));
  }

  long id() {
    return id;
  }

  /** Returns the ticket of a file that no other attempt has. */
  synchronized int grant(int number) {
    if (!granted.get(number)) {
      granted.set(number);
      return number;
    }
    byTicket.add(task.outputs().apply(number));
    return byTicket.size() - 1;
  }

  synchronized Transaction.NewFile file(int ticket) {
    return byTicket.get(ticket);
  }

  synchronized Transaction.NewFile keep(int ticket) {
    kept.set(ticket);
    return byTicket.get(ticket);
  }

  /** The desk grants nothing more once it has been told. */
  @Override
  public void close() {
    onClose.run();
    List<Transaction.NewFile> losers;
    synchronized (this) {
      losers =
          IntStream.range(0, byTicket.size())
              .filter(ticket -> !kept.get(ticket))
              .mapToObj(byTicket::get)
              .toList();
    }
    // What has just cancelled the rewrite must not cancel its clean-up too.
    Parallel.cancellable(
        () -> {},
        () -> {
          Parallel.run(losers.size(), threads, (thread, at) -> transaction.discard(losers.get(at)));
          return losers;
        });
  }
}
