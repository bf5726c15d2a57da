package dev.inlay.spark.job;

import dev.inlay.rewriter.RewriteTask;
import dev.inlay.table.Address;
import dev.inlay.table.InlayException;
import dev.inlay.table.Secrets;
import dev.inlay.table.Transaction;
import dev.inlay.table.folder.SharedFiles;
import dev.inlay.table.s3.S3Store;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Where the driver answers tasks: with the name of a new file, or with the credentials of a store,
 * which so are part of no task and of no setting that Spark shows.
 */
final class Desk {
  /** Spares a catalog one request from each executor, and is far less than any key lives. */
  private static final Duration LOAN_REUSE = Duration.ofMinutes(1);

  private final CopyOnWriteArrayList<S3Store> stores = new CopyOnWriteArrayList<>();
  private final Map<Integer, Loan> loans = new HashMap<>();
  private final Map<Long, Attempts> open = new HashMap<>();
  private final AtomicLong rewrites = new AtomicLong();

  /** Its answer is of the type {@code A}. */
  interface Question<A> {
    A answer(Desk desk);
  }

  record Storage(int store) implements Question<Map<String, String>> {
    @Override
    public Map<String, String> answer(Desk desk) {
      return desk.lend(store);
    }
  }

  record NewFile(long rewrite, int number) implements Question<Grant> {
    @Override
    public Grant answer(Desk desk) {
      return desk.grant(rewrite, number);
    }
  }

  /** If so, the driver will yet keep or discard every file of that rewrite which exists now. */
  record IsOpen(long rewrite) implements Question<Boolean> {
    @Override
    public Boolean answer(Desk desk) {
      return desk.open.containsKey(rewrite);
    }
  }

  record Grant(int ticket, Place place) {}

  /** In place of any answer. */
  record Refusal(InlayException.Kind kind, String message) {}

  private record Loan(Map<String, String> settings, Instant until) {}

  /** Under the lock throughout, so that no file is created for a rewrite that has closed. */
  synchronized byte[] answer(byte[] question) {
    try {
      return Wire.encode(Wire.decode(question, Question.class).answer(this));
    } catch (InlayException e) {
      return Wire.encode(new Refusal(e.kind(), Secrets.hide(String.valueOf(e.getMessage()))));
    } catch (RuntimeException e) {
      return Wire.encode(
          new Refusal(
              InlayException.Kind.FAILED,
              Secrets.hide("The driver could not serve a task: " + e + ". Run again.")));
    }
  }

  Place place(Address address) {
    S3Store store = address.store();
    if (store == null) {
      return new Place(address.location(), Place.LOCAL);
    }
    stores.addIfAbsent(store);
    return new Place(address.location(), stores.indexOf(store));
  }

  Attempts open(RewriteTask task, Transaction transaction, int threads) {
    long id = rewrites.incrementAndGet();
    Attempts attempts = new Attempts(id, task, transaction, threads, () -> close(id));
    synchronized (this) {
      open.put(id, attempts);
    }
    return attempts;
  }

  private synchronized void close(long rewrite) {
    open.remove(rewrite);
  }

  private Grant grant(long rewrite, int number) {
    Attempts attempts = open.get(rewrite);
    if (attempts == null) {
      throw InlayException.failed("The rewrite that this task belongs to has ended.");
    }
    int ticket = attempts.grant(number);
    Place place = place(Address.of(attempts.file(ticket).input()));
    if (place.isLocal()) {
      SharedFiles.reserve(Path.of(place.location()));
    }
    return new Grant(ticket, place);
  }

  private Map<String, String> lend(int store) {
    Loan loan = loans.get(store);
    if (loan == null || Instant.now().isAfter(loan.until)) {
      loan = new Loan(stores.get(store).lend(), Instant.now().plus(LOAN_REUSE));
      loans.put(store, loan);
    }
    return loan.settings;
  }
}
