package dev.inlay.table.folder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.table.InlayException;
import dev.inlay.table.Transaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;

/** Writers and crashes at random steps of commits, recoveries and undos, against a model. */
class InterferenceTest {
  @Property(tries = 150, seed = "1")
  void noRowIsLostDoubledOrBroughtBack(@ForAll @LongRange(max = 1L << 40) long seed)
      throws IOException {
    Path parent = Files.createTempDirectory("inlay");
    try {
      new Scenario(new Folder(parent.resolve("t")), new SplittableRandom(seed)).play();
    } finally {
      Disk.deleteTree(parent);
    }
  }

  private static final class Scenario {
    private final Folder folder;
    private final SplittableRandom random;
    private final Map<String, Character> expected = new HashMap<>();
    private final List<String> log = new ArrayList<>();
    private char next = 'A';
    private boolean calm;
    private boolean undoing;

    Scenario(Folder folder, SplittableRandom random) {
      this.folder = folder;
      this.random = random;
    }

    void play() throws IOException {
      write("a.parquet");
      write("b.parquet");
      write("keep.parquet");
      FolderTable table = new FolderTable(folder.root, 1, new Pace(Duration.ZERO, this::interfere));
      for (int run = 0; run < 3; run++) {
        try {
          if (random.nextInt(4) == 0) {
            undoing = true;
            table.undo();
          } else {
            try (Transaction transaction = table.begin(column -> true, Folder.RETAIN)) {
              transaction.commit(Folder.rewriteAll(transaction), List.of());
            }
          }
        } catch (Folder.Crash e) {
          log.add("crash");
        } catch (InlayException e) {
          assertThat(e.kind())
              .as("%s %s", e, log)
              .isIn(InlayException.Kind.REFUSED, InlayException.Kind.CONFLICT);
        }
        act();
      }
      calm = true;
      table.begin(column -> true, Duration.ZERO).close();
      // Deleting every file one by one looks like an overwrite, so a racing append is set aside.
      String rows = folder.rows();
      String aside = Folder.rowsBelow(folder.state.setAside());
      assertThat(rows.chars().mapToObj(row -> (char) row))
          .as("%s", log)
          .doesNotHaveDuplicates()
          .isSubsetOf(expected.values());
      assertThat((rows + aside).chars().mapToObj(row -> (char) row))
          .as("%s", log)
          .containsAll(expected.values());
      assertThat(Disk.names(folder.state.path())).as("%s", log).isSubsetOf("set-aside");
    }

    private void interfere(Step step) {
      if (calm || step == Step.LISTED) {
        return;
      }
      log.add(step.name());
      // The moments just before an exchange are the hard ones.
      boolean blind = step == Step.CHECKED || step == Step.BACK_OUT_CHECKED;
      try {
        if (random.nextInt(10) < (blind ? 8 : 1)) {
          act();
        }
      } catch (IOException e) {
        throw new AssertionError(e);
      }
      if (random.nextInt(12) == 0) {
        throw new Folder.Crash();
      }
    }

    /**
     * Writers remove their own files or everything. They spare what an unsettled undo has put back:
     * changes to both versions of the same rows are left to the user.
     */
    private void act() throws IOException {
      boolean spare = undoing && !Disk.names(folder.state.work()).isEmpty();
      List<String> own =
          Entry.below(folder.root).keySet().stream()
              .filter(name -> name.endsWith(".parquet") && !name.contains("new-"))
              .filter(name -> !spare || name.contains("keep"))
              .toList();
      int choice = random.nextInt(own.isEmpty() ? 4 : 8);
      if (choice == 0) {
        log.add("overwrite");
        folder.delete("");
        expected.clear();
      }
      if (choice < 4) {
        write(List.of("", "keep", "sub/keep").get(random.nextInt(3)) + (int) next + ".parquet");
        return;
      }
      String name = own.get(random.nextInt(own.size()));
      expected.remove(name);
      if (choice < 6) {
        log.add("delete " + name);
        folder.delete(name);
      } else {
        write(name);
      }
    }

    private void write(String name) throws IOException {
      log.add("write " + name + " " + next);
      expected.put(name, next);
      folder.put(name, String.valueOf(next++));
    }
  }
}
