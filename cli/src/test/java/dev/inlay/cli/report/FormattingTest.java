package dev.inlay.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormattingTest {
  @ParameterizedTest
  @CsvSource({
    "0,0 B",
    "999,999 B",
    "1000,1.0 kB",
    "99960,100 kB",
    "999600,1.0 MB",
    "128000000,128 MB",
    "536870912,512 MiB",
    "3800000000,3.8 GB"
  })
  void bytes(long bytes, String text) {
    assertThat(Units.bytes(bytes)).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource({
    "PT0.25S,0.3 s",
    "PT42.7S,42 s",
    "PT125S,2 min 5 s",
    "PT2H,2 h",
    "PT24H,1 day",
    "PT73H,3 days 1 h"
  })
  void times(Duration time, String text) {
    assertThat(Units.time(time)).isEqualTo(text);
  }

  @Test
  void shellSplitsASuggestedCommandIntoItsWords() throws IOException {
    List<String> words =
        List.of(
            "plain/path",
            "it's",
            "a b",
            "$(echo no)",
            "`x`",
            "*",
            "~",
            "",
            "back\\slash",
            "line\nbreak's",
            "\033[2J名");
    String command = Printable.shellCommand(words);
    Process shell = new ProcessBuilder("bash", "-c", "printf '%s|' " + command).start();
    assertThat(new String(shell.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
        .isEqualTo(String.join("|", words) + "|");
    assertThat(command).startsWith("plain/path ").doesNotContain("\n", "\033");
  }
}
