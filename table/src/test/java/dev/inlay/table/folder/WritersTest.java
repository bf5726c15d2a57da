package dev.inlay.table.folder;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WritersTest {
  private static final Duration LONG = Duration.ofMinutes(1);

  @TempDir Path root;

  @Test
  void waitsUntilAJobEnds() throws IOException {
    Path mark = Files.createDirectory(root.resolve("_temporary"));
    Thread waiter = Thread.currentThread();
    CompletableFuture<Boolean> ended =
        CompletableFuture.supplyAsync(
            () -> {
              while (waiter.getState() != Thread.State.TIMED_WAITING) {
                Thread.onSpinWait();
              }
              return mark.toFile().delete();
            });
    assertThat(new Writers(root, LONG).await(root.resolve("p=1"))).isNull();
    assertThat(ended.join()).isTrue();
  }

  @Test
  void namesADeadJobsDirectory() throws IOException {
    Path mark = Files.createDirectory(root.resolve(".spark-staging-1"));
    Files.setLastModifiedTime(mark, FileTime.fromMillis(0));
    assertThat(new Writers(root, LONG).await(root)).contains(mark.toString(), "if the job is dead");
  }

  @Test
  void seesANewJobInARootTooLargeToListEveryTime() throws IOException {
    for (int partition = 0; partition < 300; partition++) {
      Files.createDirectory(root.resolve("p=" + partition));
    }
    Writers writers = new Writers(root, LONG);
    assertThat(writers.find(root.resolve("p=1"))).isNull();
    Path mark = Files.createDirectory(root.resolve("_temporary"));
    assertThat(writers.find(root.resolve("p=1"))).isEqualTo(mark);
  }
}
