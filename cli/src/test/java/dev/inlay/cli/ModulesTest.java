package dev.inlay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Maven lets a module use all that its dependencies use. These are the narrower rules of
 * docs/architecture.md.
 */
class ModulesTest {
  private static final Pattern USE =
      Pattern.compile("\\bdev\\.inlay\\.([a-z]+)(\\.iceberg|\\.delta)?\\.(\\w+)");

  @ParameterizedTest
  @CsvSource({
    "table, table",
    "zorder, zorder",
    "stats, stats table",
    "planner, planner stats zorder table",
    "rewriter, rewriter zorder table",
    "cli, cli api planner rewriter stats zorder table",
    "spark, spark cli planner rewriter stats zorder table"
  })
  void aModuleUsesOnlyWhatItMayAndAsksForNoFormat(String module, String allowed)
      throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("..", module, "src/main/java"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String source = Files.readString(file);
        for (MatchResult use : USE.matcher(source).results().toList()) {
          assertThat(use.group(1)).as("used by %s", file).isIn(List.of(allowed.split(" ", -1)));
          if (!module.equals("table") && !use.group(3).equals("SampleTable")) {
            assertThat(use.group(2)).as("the format that %s knows", file).isNull();
          }
        }
        if (module.equals("zorder")) {
          assertThat(source).doesNotContain("java.nio.file", "org.apache");
        }
      }
    }
  }
}
