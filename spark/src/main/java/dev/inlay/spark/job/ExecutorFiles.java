package dev.inlay.spark.job;

import static java.util.Objects.requireNonNull;

import dev.inlay.spark.bridge.Executor;
import dev.inlay.table.DataFile;
import dev.inlay.table.FileSource;
import dev.inlay.table.FooterReader;
import dev.inlay.table.InlayException;
import dev.inlay.table.ParquetFooter;
import dev.inlay.table.Secrets;
import dev.inlay.table.Transaction;
import dev.inlay.table.folder.SharedFiles;
import dev.inlay.table.s3.S3File;
import dev.inlay.table.s3.S3Store;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.parquet.io.InputFile;

/** Reaches files from an executor, with the credentials that the driver lends. Thread-safe. */
final class ExecutorFiles {
  private final Executor executor;
  private final FooterReader footers = new FooterReader();
  private final Map<Integer, S3Store> stores = new ConcurrentHashMap<>();

  ExecutorFiles(Executor executor) {
    this.executor = executor;
  }

  @SuppressWarnings("unchecked") // The driver has the question make its own answer.
  <A> A ask(Desk.Question<A> question) {
    Object answer = Wire.decode(executor.ask(Wire.encode(question)), Object.class);
    if (answer instanceof Desk.Refusal refusal) {
      throw new InlayException(refusal.kind(), refusal.message(), null);
    }
    return (A) answer;
  }

  /** The places are by the files' paths. */
  FileSource source(Map<String, Place> places) {
    return new FileSource() {
      @Override
      public InputFile open(DataFile file) {
        if (executor.isCancelled()) {
          throw new CancellationException();
        }
        Place place = requireNonNull(places.get(file.path()));
        return place.isLocal()
            ? SharedFiles.input(shared(place, file.bytes(), Files::isReadable))
            : new S3File(store(place), place.location(), file.bytes());
      }

      @Override
      public ParquetFooter footer(DataFile file) {
        return footers.read(file.path(), open(file));
      }
    };
  }

  Transaction.NewFile newFile(Place place) {
    if (place.isLocal()) {
      return SharedFiles.reserved(shared(place, 0, Files::isWritable));
    }
    S3File file = new S3File(store(place), place.location(), -1);
    return new Transaction.NewFile(place.location(), file, file);
  }

  /** An object appears when it is closed, which may be after the driver has discarded it. */
  void takeBack(Place place) {
    if (!place.isLocal()) {
      store(place).delete(place.location());
    }
  }

  private static Path shared(Place place, long bytes, Predicate<Path> usable) {
    Path path = Path.of(place.location());
    if (!usable.test(path) || path.toFile().length() != bytes) {
      throw InlayException.refused(
          "An executor does not see "
              + path
              + " as the driver does. A local table must be mounted at the same path on every machine, and executors must run as the driver's user. Otherwise put it on S3, or use bin/optimize.");
    }
    return path;
  }

  private S3Store store(Place place) {
    return stores.computeIfAbsent(
        place.store(), store -> new S3Store(borrow(store), () -> borrow(store)));
  }

  private Map<String, String> borrow(int store) {
    Map<String, String> settings = ask(new Desk.Storage(store));
    Secrets.remember(settings);
    return settings;
  }
}
