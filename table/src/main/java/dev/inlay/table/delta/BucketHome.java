package dev.inlay.table.delta;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.Access;
import dev.inlay.table.s3.S3Store;
import dev.inlay.table.s3.S3Store.Item;
import dev.inlay.table.storage.Journal;
import dev.inlay.table.storage.SharedJournal;
import dev.inlay.table.storage.StorageIO;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table on S3. A commit is a conditional create, which alone orders overlapping runs. */
final class BucketHome implements Home {
  private final String root;
  private final S3Store store;
  private final StorageIO io;
  private final Access access;
  private volatile @Nullable SharedJournal journal;

  BucketHome(String root, S3Store store, Access access) {
    this.root = root;
    this.store = store;
    this.io = StorageIO.of(store);
    this.access = access;
  }

  @Override
  public String root() {
    return root;
  }

  @Override
  public StorageIO io() {
    return io;
  }

  @Override
  public boolean reaches(String location) {
    return S3Store.reaches(location);
  }

  @Override
  public List<Item> listLog(String from) {
    String first = root + LOG + "/" + from;
    return store.list(root + LOG, false).stream()
        .filter(item -> item.location().compareTo(first) >= 0)
        .toList();
  }

  @Override
  public List<String> refusals() {
    return access.pathCommitRefusals();
  }

  @Override
  public Journal claim(String tableId) {
    SharedJournal started = new SharedJournal(io, root + STATE + "/runs", tableId);
    journal = started;
    return started;
  }

  /** An object is durable once it exists. */
  @Override
  public void makeDurable(Collection<String> locations) {
    requireNonNull(journal).beforeCommit();
  }

  @Override
  public boolean createIfAbsent(String location, byte[] content) throws IOException {
    try {
      return store.createIfAbsent(location, content);
    } catch (RuntimeException e) {
      throw new IOException(e);
    }
  }

  @Override
  public void writeText(String location, String text) {
    store.writeText(location, text);
  }
}
