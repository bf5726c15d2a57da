package dev.inlay.cli.job;

import dev.inlay.planner.Limits;
import dev.inlay.rewriter.Resources;
import dev.inlay.rewriter.shuffle.TempSpace;
import dev.inlay.table.InlayException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Divides this machine's cores, heap and temporary disk among the parts of a run. */
public record Machine(
    int threads, long heapBytes, Path tempDirectory, long tempBytes, long groupBytes) {
  /** The rest is for the young generation, metadata, samples and the collector's elbow room. */
  private static final double REWRITE_SHARE = 0.75;

  /** A thread with less would spill in pieces too small to be worth its core. */
  private static final long LEAST_THREAD_BYTES = 96 << 20;

  private static final double USABLE_DISK_SHARE = 0.9;

  /** The heap is the JVM's, which the launcher sets from {@code --memory}. */
  public static Machine current(int threads, Path tempDirectory) {
    long heap = Runtime.getRuntime().maxMemory();
    try {
      long free = Files.getFileStore(tempDirectory).getUsableSpace();
      return new Machine(
          (int) Math.max(1, Math.min(threads, heap / LEAST_THREAD_BYTES)),
          heap,
          tempDirectory,
          (long) (free * USABLE_DISK_SHARE),
          Limits.GROUP_BYTES);
    } catch (IOException e) {
      throw InlayException.refused(
          "The temporary directory "
              + tempDirectory
              + " cannot be used. Name one that exists with --temp-dir.");
    }
  }

  /** The JVM's temporary directory, unless that is itself memory and would defeat spilling. */
  public static Path defaultTempDirectory() {
    Path usual = Path.of(System.getProperty("java.io.tmpdir"));
    Path onDisk = Path.of("/var/tmp");
    try {
      return Files.getFileStore(usual).type().equals("tmpfs") && Files.isWritable(onDisk)
          ? onDisk
          : usual;
    } catch (IOException e) {
      return usual;
    }
  }

  Machine withTempBytes(long bytes) {
    return new Machine(threads, heapBytes, tempDirectory, bytes, groupBytes);
  }

  Resources resources() {
    return new Resources(
        threads, (long) (heapBytes * REWRITE_SHARE), new TempSpace(tempDirectory, tempBytes));
  }
}
