package dev.inlay.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.table.InlayException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.NotEmpty;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.UniqueElements;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArgumentsTest {
  private static Arguments parse(String... words) {
    return Arguments.parse(List.of(words));
  }

  @ParameterizedTest
  @CsvSource({
    "4096,4096",
    "500B,500",
    "128MB,128000000",
    "128 mb,128000000",
    "2GiB,2147483648",
    "1.5g,1610612736",
    "64Ki,65536",
    "1TB,1000000000000"
  })
  void readsSizes(String text, long bytes) {
    assertThat(parse("--target-file-size", text).targetFileBytes()).isEqualTo(bytes);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"0", "0MB", "-5MB", "MB", "1,5GB", "1e9", "12 parsecs", "999999999999999TB", " "})
  void refusesOtherSizes(String text) {
    assertThatThrownBy(() -> parse("--target-file-size", text).targetFileBytes())
        .isInstanceOf(InlayException.class)
        .hasMessageContaining("--target-file-size");
  }

  @ParameterizedTest
  @CsvSource({
    "0,PT0S",
    "90s,PT90S",
    "2h,PT2H",
    "3D,PT72H",
    "1h30m,PT90M",
    "1.5h,PT90M",
    "2 weeks,PT336H"
  })
  void readsTimes(String text, Duration time) {
    assertThat(parse("--retain", text).retain()).isEqualTo(time);
  }

  @ParameterizedTest
  @ValueSource(strings = {"3", "-1d", "1h30", "2 months", "5ms", "d", "999999999999d"})
  void refusesOtherTimes(String text) {
    assertThatThrownBy(() -> parse("--retain", text).retain())
        .isInstanceOf(InlayException.class)
        .hasMessageContaining("--retain");
  }

  @Test
  void readsColumnsAsPeopleTypeThem() {
    List<List<String>> spellings =
        List.of(
            List.of("--columns", "a,b.c"),
            List.of("--columns", " a , b.c, "),
            List.of("--columns", "a,", "b.c,", "--full"),
            List.of("--columns=a", ",", "b.c"),
            List.of("--columns", "a", "--columns", "b.c,a"),
            List.of("--columns", "\"a\",, `b.c`"));
    assertThat(spellings)
        .allSatisfy(
            words -> assertThat(Arguments.parse(words).columns()).containsExactly("a", "b.c"));
    assertThat(parse("--columns", "\"x, y\",order date,5\" disk").columns())
        .containsExactly("x, y", "order date", "5\" disk");
    assertThatThrownBy(() -> parse("--columns", "\"a,b").columns()).hasMessageContaining("quote");
  }

  @Property(seed = "1", tries = 300)
  void suggestedColumnsParseBack(
      @ForAll @Size(min = 1, max = 4) @UniqueElements
          List<@NotEmpty @Chars({'a', ',', '"', '`', ' ', '\n', '.', 'é'}) String> names) {
    List<String> words = Arguments.of(Command.SCAN, "t").withColumns(names).words("inlay");
    assertThat(Arguments.parse(words.subList(1, words.size())).columns()).isEqualTo(names);
  }

  @Test
  void tablePathIsTakenAsItIs(@TempDir Path temp) throws IOException {
    String atFile = "@" + Files.writeString(temp.resolve("words"), "other --full");
    for (String table : List.of(atFile, "@@x", "scan", "help", "${HOME}", "\"quoted\"", "a,b")) {
      Arguments arguments = parse("--table", table);
      assertThat(arguments.table()).isEqualTo(table);
      assertThat(arguments.command()).isEqualTo(Command.OPTIMIZE);
    }
  }
}
