package dev.inlay.table.storage;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.Address;
import dev.inlay.table.InlayException;
import dev.inlay.table.Secrets;
import dev.inlay.table.s3.RangeStream;
import dev.inlay.table.s3.S3Store;
import dev.inlay.table.s3.S3Store.Item;
import dev.inlay.table.s3.Upload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.io.SupportsStorageCredentials;
import org.jspecify.annotations.Nullable;

/** Files on a local disk or on S3. Catalogs load it by its name. */
public final class StorageIO implements FileIO, SupportsStorageCredentials {
  private static final long serialVersionUID = 1;

  private final LocalFileIO local = new LocalFileIO();
  private final transient Map<String, S3Store> storesByPrefix = new ConcurrentHashMap<>();
  private final transient Map<String, Long> parquetBytes = new ConcurrentHashMap<>();
  private transient Map<String, String> properties = Map.of();
  private transient List<StorageCredential> credentials = List.of();
  private transient @Nullable Supplier<StorageIO> reload;

  public static StorageIO of(Map<String, String> properties) {
    StorageIO io = new StorageIO();
    io.initialize(properties);
    return io;
  }

  public static StorageIO of(S3Store store) {
    StorageIO io = new StorageIO();
    io.storesByPrefix.put("", store);
    return io;
  }

  @Override
  public void initialize(Map<String, String> given) {
    Secrets.remember(given);
    properties = given;
  }

  @Override
  public Map<String, String> properties() {
    return properties;
  }

  @Override
  public void setCredentials(List<StorageCredential> vended) {
    vended.forEach(credential -> Secrets.remember(credential.config()));
    credentials = vended;
  }

  @Override
  public List<StorageCredential> credentials() {
    return credentials;
  }

  /** Before the first use: how to get the same storage with fresh credentials. */
  public void renewFrom(Supplier<StorageIO> catalog) {
    reload = catalog;
  }

  public boolean reaches(String location) {
    return isLocal(location) || S3Store.reaches(location);
  }

  public boolean isLocal(String location) {
    return local.reaches(location);
  }

  void knowSize(String location, long bytes) {
    if (!isLocal(location) && location.endsWith(".parquet")) {
      parquetBytes.put(location, bytes);
    }
  }

  public Address address(String location) {
    return isLocal(location)
        ? Address.local(local.path(location))
        : new Address(location, store(location));
  }

  public S3Store store(String location) {
    if (!location.startsWith("s3")) {
      throw InlayException.refused(
          Secrets.hide(location)
              + " is neither on a local disk nor on S3. Use an engine that reaches it.");
    }
    Supplier<StorageIO> catalog = reload;
    return storesByPrefix.computeIfAbsent(
        credentialFor(location).map(StorageCredential::prefix).orElse(""),
        prefix ->
            new S3Store(
                propertiesFor(location),
                catalog == null ? null : () -> catalog.get().propertiesFor(location)));
  }

  private Optional<StorageCredential> credentialFor(String location) {
    return credentials.stream()
        .filter(
            credential ->
                location
                    .replaceFirst("^s3a", "s3")
                    .startsWith(credential.prefix().replaceFirst("^s3a", "s3")))
        .max(Comparator.comparingInt(credential -> credential.prefix().length()));
  }

  private Map<String, String> propertiesFor(String location) {
    Map<String, String> merged = new HashMap<>(properties);
    credentialFor(location).ifPresent(credential -> merged.putAll(credential.config()));
    return merged;
  }

  @Override
  public InputFile newInputFile(String location) {
    return isLocal(location) ? local.newInputFile(location) : new RemoteFile(location);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    if (!isLocal(location)) {
      return new RemoteFile(location);
    }
    OutputFile file = local.newOutputFile(location);
    return location.contains(".metadata.json") ? new FlushedFile(file, local.path(location)) : file;
  }

  @Override
  public void deleteFile(String location) {
    if (isLocal(location)) {
      local.deleteFile(location);
    } else {
      parquetBytes.remove(location);
      store(location).delete(location);
    }
  }

  /** The files below a folder, which need not exist. */
  public List<Item> list(String folder) throws IOException {
    if (!isLocal(folder)) {
      return store(folder).list(folder);
    }
    Path root = local.path(folder);
    List<Item> items = new ArrayList<>();
    for (java.io.File child :
        Objects.requireNonNullElse(root.toFile().listFiles(), new java.io.File[0])) {
      String location = folder + "/" + child.getName();
      // A file that has just gone has the time 0.
      long modified = child.lastModified();
      if (child.isDirectory()) {
        items.addAll(list(location));
      } else if (modified > 0) {
        items.add(new Item(location, child.length(), Instant.ofEpochMilli(modified)));
      }
    }
    return items;
  }

  public void deleteFolder(String folder) throws IOException {
    if (isLocal(folder)) {
      list(folder).forEach(item -> deleteFile(item.location()));
      Files.deleteIfExists(local.path(folder));
    } else {
      store(folder).deleteFolder(folder);
    }
  }

  @Override
  public void close() {
    // A method reference would load the class, and a run on a local path has no AWS libraries.
    for (S3Store store : storesByPrefix.values()) {
      store.close();
    }
  }

  /** A catalog points to a metadata file as soon as it has closed it. */
  private record FlushedFile(OutputFile file, Path path) implements OutputFile {
    @Override
    public PositionOutputStream create() {
      PositionOutputStream out = file.create();
      return new PositionOutputStream() {
        @Override
        public long getPos() throws IOException {
          return out.getPos();
        }

        @Override
        public void write(int value) throws IOException {
          out.write(value);
        }

        @Override
        public void write(byte[] bytes, int from, int length) throws IOException {
          out.write(bytes, from, length);
        }

        @Override
        public void close() throws IOException {
          out.close();
          LocalFileIO.sync(path);
          LocalFileIO.sync(requireNonNull(path.toAbsolutePath().getParent()));
        }
      };
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      return create();
    }

    @Override
    public String location() {
      return file.location();
    }

    @Override
    public InputFile toInputFile() {
      return file.toInputFile();
    }
  }

  private final class RemoteFile implements InputFile, OutputFile {
    private final String location;
    private long bytes;

    RemoteFile(String location) {
      this.location = location;
      this.bytes = parquetBytes.getOrDefault(location, -1L);
    }

    @Override
    public String location() {
      return location;
    }

    /** Always asks the store, and so refreshes the length. */
    @Override
    public boolean exists() {
      Item item = store(location).find(location);
      bytes = item == null ? -1 : item.bytes();
      knowSize(location, bytes);
      return item != null;
    }

    @Override
    public long getLength() {
      try {
        if (bytes < 0 && !exists()) {
          throw new NotFoundException("%s is missing", location);
        }
        return bytes;
      } catch (InlayException e) {
        // Hadoop has retried. Catalogs would go on for minutes after any other exception.
        throw location.contains(".metadata.json")
            ? new NotFoundException(e, "%s", e.getMessage())
            : e;
      }
    }

    @Override
    public SeekableInputStream newStream() {
      RangeStream in = store(location).open(location, getLength());
      return new SeekableInputStream() {
        @Override
        public long getPos() {
          return in.position();
        }

        @Override
        public void seek(long position) {
          in.seek(position);
        }

        @Override
        public int read() throws IOException {
          return in.read();
        }

        @Override
        public int read(byte[] target, int from, int length) throws IOException {
          return in.read(target, from, length);
        }

        @Override
        public void close() {
          in.close();
        }
      };
    }

    @Override
    public PositionOutputStream create() {
      Upload out = store(location).create(location);
      return new PositionOutputStream() {
        @Override
        public long getPos() {
          return out.position();
        }

        @Override
        public void write(int value) {
          out.write(value);
        }

        @Override
        public void write(byte[] source, int from, int length) {
          out.write(source, from, length);
        }

        @Override
        public void close() {
          long written = out.position();
          out.close();
          knowSize(location, written);
        }
      };
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      return create();
    }

    @Override
    public InputFile toInputFile() {
      return this;
    }
  }
}
