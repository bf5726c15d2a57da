package dev.inlay.table.s3;

import dev.inlay.table.InlayException;
import dev.inlay.table.Secrets;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.s3a.RemoteFileChangedException;
import org.apache.hadoop.fs.s3a.S3AFileSystem;
import org.apache.hadoop.util.functional.FutureIO;
import org.apache.hadoop.util.functional.RemoteIterators;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;

/**
 * Objects under one set of credentials. A location is not a URI: spaces and percent signs in it
 * stand for themselves. Thread-safe.
 */
public final class S3Store implements AutoCloseable {
  private static final Pattern BUCKET_AND_KEY = Pattern.compile("(?s)s3a?://[A-Za-z0-9._-]+(/.*)?");

  /** Hadoop would tidy these away, and so name another object than other readers do. */
  private static final Pattern UNTIDY = Pattern.compile("(?<!^s3a?:)//|/\\.\\.?(/|$)");

  /** An object. */
  public record Item(String location, long bytes, Instant modified) {}

  private final Map<String, String> properties;
  private final @Nullable Supplier<Map<String, String>> renewal;
  private final Map<String, FileSystem> buckets = new ConcurrentHashMap<>();

  public S3Store(Map<String, String> properties) {
    this(properties, null);
  }

  /** {@code renewal} asks a catalog for these properties again, with fresh credentials. */
  public S3Store(Map<String, String> properties, @Nullable Supplier<Map<String, String>> renewal) {
    Secrets.remember(properties);
    this.properties = properties;
    this.renewal = renewal;
  }

  /** The properties with which another process reaches the same objects. They hold credentials. */
  public Map<String, String> lend() {
    return S3Settings.withEnvironment(
        renewal != null && properties.containsKey("s3.session-token") ? renewal.get() : properties,
        System.getenv());
  }

  public static boolean reaches(String location) {
    return BUCKET_AND_KEY.matcher(location).matches() && !UNTIDY.matcher(location).find();
  }

  /** Refuses what {@link #reaches} denies; returns the location without a closing slash. */
  public static String checked(String location) {
    if (!reaches(location)) {
      throw InlayException.refused(
          "Cannot use "
              + Secrets.hide(location)
              + ". Write s3://bucket/path, without credentials and without an empty, . or .. part.");
    }
    return location.endsWith("/") ? location.substring(0, location.length() - 1) : location;
  }

  private FileSystem bucket(String location) {
    return buckets.computeIfAbsent(checked(location).split("/", -1)[2], this::connect);
  }

  private FileSystem connect(String bucket) {
    Configuration hadoop = S3Settings.configuration(properties, System.getenv());
    Supplier<FileSystem> start =
        () -> {
          try {
            FileSystem system = new S3AFileSystem();
            system.initialize(URI.create("s3a://" + bucket), hadoop);
            return system;
          } catch (IOException | IllegalArgumentException e) {
            throw failure("connect to s3://" + bucket, e);
          }
        };
    if (renewal != null && properties.containsKey("s3.session-token")) {
      return AwsIdentity.lend(new VendedCredentials(properties, renewal), hadoop, start);
    } else if (S3Settings.leavesCredentialsToHadoop(properties)) {
      return start.get();
    }
    AwsCredentialsProvider provider = AwsIdentity.create(AwsIdentity.of("s3", properties));
    return AwsIdentity.lend(provider, hadoop, start);
  }

  private static Path path(String location) {
    return new Path(location.replaceFirst("^s3:", "s3a:") + "/");
  }

  /** Null if there is no such object. */
  public @Nullable Item find(String location) {
    try {
      FileStatus status = bucket(location).getFileStatus(path(location));
      return status.isFile() ? item(location, status) : null;
    } catch (FileNotFoundException e) {
      return null;
    } catch (IOException e) {
      throw failure("look up " + location, e);
    }
  }

  /** Every object below a folder, in the order of their names. */
  public List<Item> list(String folder) {
    return list(folder, true);
  }

  public List<Item> list(String folder, boolean recursive) {
    String root = checked(folder);
    String prefix = path(root).toUri().getPath().replaceFirst("/?$", "/");
    try {
      return RemoteIterators.toList(bucket(root).listFiles(path(root), recursive)).stream()
          .filter(status -> status.getPath().toUri().getPath().startsWith(prefix))
          .map(
              status ->
                  item(
                      root + "/" + status.getPath().toUri().getPath().substring(prefix.length()),
                      status))
          .sorted(Comparator.comparing(Item::location))
          .toList();
    } catch (FileNotFoundException e) {
      return List.of();
    } catch (IOException e) {
      throw failure("list " + folder, e);
    }
  }

  private static Item item(String location, FileStatus status) {
    return new Item(location, status.getLen(), Instant.ofEpochMilli(status.getModificationTime()));
  }

  /** Makes no request until it is read. */
  public RangeStream open(String location, long bytes) {
    return new RangeStream(
        (position, target, from, length) -> {
          try (FSDataInputStream in =
              FutureIO.awaitFuture(
                  bucket(location)
                      .openFile(path(location))
                      .opt("fs.option.openfile.read.policy", "random")
                      .optLong("fs.option.openfile.length", bytes)
                      .build())) {
            in.readFully(position, target, from, length);
          } catch (FileNotFoundException e) {
            throw e;
          } catch (IOException e) {
            throw failure("read " + location, e);
          }
        },
        bytes);
  }

  public String readText(Item item) {
    try (InputStream in = open(item.location, item.bytes)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw failure("read " + item.location, e);
    }
  }

  /** Uploads parts while more is written. The object appears when the stream is closed. */
  public Upload create(String location) {
    try {
      return new Upload(location, bucket(location).create(path(location), true));
    } catch (IOException e) {
      throw failure("write " + location, e);
    }
  }

  public void writeText(String location, String text) {
    try (Upload out = create(location)) {
      byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
      out.write(bytes, 0, bytes.length);
    }
  }

  /**
   * Returns false if the name is taken, perhaps by this call's own first try.
   *
   * @throws IOException if it is unknown whether the object was created
   */
  public boolean createIfAbsent(String location, byte[] content) throws IOException {
    FSDataOutputStreamBuilder<?, ?> builder = bucket(location).createFile(path(location));
    builder.must("fs.option.create.conditional.overwrite", true);
    try (FSDataOutputStream out = builder.build()) {
      out.write(content);
    } catch (RemoteFileChangedException | FileAlreadyExistsException e) {
      return false;
    }
    return true;
  }

  /** Copies, then deletes, so a failure can leave both. */
  public void move(String from, String to) {
    try {
      if (!bucket(from).rename(path(from), path(to))) {
        throw new IOException("the source is missing or the target exists");
      }
    } catch (IOException e) {
      throw failure("move " + from + " to " + to, e);
    }
  }

  public void delete(String location) {
    delete(location, false);
  }

  public void deleteFolder(String folder) {
    delete(folder, true);
  }

  private void delete(String location, boolean recursive) {
    try {
      bucket(location).delete(path(location), recursive);
    } catch (IOException e) {
      throw failure("delete " + location, e);
    }
  }

  /** The action completes "Cannot ...". */
  static InlayException failure(String action, Exception cause) {
    Throwable first = cause;
    while (first.getCause() != null) {
      first = first.getCause();
    }
    String reason =
        Objects.toString(first.getMessage(), first.toString()).lines().findFirst().orElse("");
    return InlayException.failed(
        "Cannot "
            + action
            + ": "
            + reason
            + (cause instanceof AccessDeniedException
                ? ". Check the S3 credentials and what they permit."
                : ". Check the bucket, s3.endpoint and the network, then run again."),
        cause);
  }

  @Override
  public void close() {
    buckets.values().forEach(org.apache.hadoop.io.IOUtils::closeStream);
    buckets.clear();
  }
}
