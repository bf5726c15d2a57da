package dev.inlay.table.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.inlay.table.storage.SharedJournal;
import dev.inlay.table.storage.StorageIO;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SharedJournalTest {
  @TempDir Path runs;

  @ParameterizedTest
  @CsvSource({
    "true,false,false,true",
    "true,true,false,false",
    "false,false,false,false",
    "true,false,true,false"
  })
  void takesAYoungRunOnlyIfItDiedHereBeforeAnyCommit(
      boolean sameHost, boolean alive, boolean committing, boolean taken) throws IOException {
    assumeTrue(Files.exists(Path.of("/proc/self/ns/pid")));
    Path run = Files.createDirectory(runs.resolve("earlier"));
    long process = alive ? ProcessHandle.current().pid() : Integer.MAX_VALUE;
    Files.writeString(
        run.resolve("run"),
        "inlay-shared-journal 1 t\n"
            + (sameHost ? SharedJournal.host() : "other")
            + "\n"
            + process
            + "\n\n");
    Files.writeString(run.resolve("file-1"), "/table/a.parquet\n");
    Files.writeString(run.resolve("file-2"), "/table/cut");
    if (committing) {
      Files.createFile(run.resolve("committing"));
    }
    try (SharedJournal ofAnotherTable = new SharedJournal(new StorageIO(), runs.toString(), "u")) {
      assertThat(ofAnotherTable.abandoned().locations()).isEmpty();
    }
    try (SharedJournal journal = new SharedJournal(new StorageIO(), runs.toString(), "t")) {
      assertThat(journal.abandoned().locations())
          .isEqualTo(taken ? Set.of("/table/a.parquet") : Set.of());
      journal.start(Set.of());
      assertThat(Files.exists(run)).isEqualTo(!taken);
    }
  }
}
