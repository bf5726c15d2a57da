package dev.inlay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.options.Command;
import dev.inlay.cli.options.Option;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--table t --columns a --catalog c | a name such as",
        "explain --table t | with --query SQL",
        "--table t --colums a | Did you mean --columns?",
        "--table t --dryrun | Did you mean --dry-run?",
        "--table t --target-size 1g | Did you mean --target-file-size?",
        "--table t --columns a --dry-run=false | --dry-run",
        "--columns a | --table PATH",
        "--table | --table needs a value",
        "--table --columns a | --table needs a value",
        "--table= --columns a | --table",
        "--table t --table u | more than once",
        "--table t --columns a b | neither a command",
        "--table t --columns , | at least one column",
        "scna --table t | neither a command",
        "undo --table t --dry-run | does not take --dry-run",
        "demo a b | neither a command",
        "--table t --columns a --strategy hilbert | zorder or sort",
        "--table t --columns a --threads 0 | whole number",
        "--table t --columns a --target-file-size 128 | Did you mean 128MB?",
        "--table t --columns a --memory 300MB | at least 320MB",
        "--table t --columns a --memory 400MB | larger heap",
        "--table t --columns a --retain 3 | 2h or 3d",
        "--table t --columns a --output gs://bucket/key | not supported",
      })
  void wrongUseNamesTheRemedy(String line, String message) {
    Ran text = Ran.run((Object[]) line.split(" ")).exits(2);
    assertThat(text.out()).isEmpty();
    assertThat(text.err()).contains(message).hasLineCount(1);

    Ran json = Ran.run((Object[]) ("--json " + line).split(" ")).exits(2);
    assertThat(json.json().get("status").asText()).isEqualTo("error");
    assertThat(json.json().get("message").asText()).contains(message);
  }

  @Test
  void helpShowsWhatWorks() {
    String help = Ran.run("--help").exits(0).out();
    assertThat(help)
        .contains(
            Arrays.stream(Option.values())
                .filter(Command.OPTIMIZE::takes)
                .map(Option::flag)
                .toList())
        .contains("scan", "undo", "demo")
        .contains("explain");
    assertThat(List.of(Ran.run().out(), Ran.run("-h").out(), Ran.run("help").out()))
        .containsOnly(help);
    assertThat(Ran.run("scan", "--help").exits(0).out())
        .contains("--columns")
        .doesNotContain("--dry-run");
    assertThat(Ran.run("undo", "--version").exits(0).out()).startsWith("Inlay ");
    assertThat(Ran.run("--version", "--json").json().has("version")).isTrue();
  }

  @Test
  void docsListEveryOption() throws IOException {
    assertThat(Files.readString(Path.of("../docs/command-line.md")))
        .contains(Arrays.stream(Option.values()).map(option -> "| `" + option.flag()).toList());
  }
}
