package dev.inlay.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file system in memory that can be made to run out of bytes or of inodes. Needs root. */
record SmallDisk(Path folder) implements AutoCloseable {
  private static final String AMPLE = "size=256m,nr_inodes=10000";

  /** Null if this user may not mount one. */
  static SmallDisk mount(Path folder) throws IOException {
    return succeeds("mount", "-t", "tmpfs", "-o", AMPLE, "inlay-test", folder.toString())
        ? new SmallDisk(folder)
        : null;
  }

  void leaveBytes(long free) throws IOException {
    java.nio.file.FileStore store = Files.getFileStore(folder);
    remount("size=" + (store.getTotalSpace() - store.getUnallocatedSpace() + free));
  }

  void leaveInodes(int free) throws IOException {
    remount("nr_inodes=" + (1 + Folders.entries(folder).size() + free));
  }

  void makeRoom() throws IOException {
    remount(AMPLE);
  }

  private void remount(String options) throws IOException {
    assertThat(succeeds("mount", "-o", "remount," + options, folder.toString()))
        .as(options)
        .isTrue();
  }

  @Override
  public void close() throws IOException {
    assertThat(succeeds("umount", "--lazy", folder.toString())).isTrue();
  }

  private static boolean succeeds(String... words) throws IOException {
    return new ProcessBuilder(words)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start()
            .onExit()
            .join()
            .exitValue()
        == 0;
  }
}
