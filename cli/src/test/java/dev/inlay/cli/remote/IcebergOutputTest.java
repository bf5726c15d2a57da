package dev.inlay.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.Folders;
import dev.inlay.cli.Ran;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IcebergOutputTest {
  @TempDir Path folder;

  private Ran convert() {
    return Ran.run(
        "--table",
        folder.resolve("plain"),
        "--columns",
        "a,b",
        "--target-file-size",
        "60kB",
        "--output",
        folder.resolve("ice"),
        "--output-format",
        "iceberg",
        "--json");
  }

  @Test
  void theNewTableHasTheRowsAndNeedsNoSecondRun() throws IOException {
    String rows = Folders.fingerprint(Folders.scattered(folder.resolve("plain")));
    assertThat(convert().exits(0).json().at("/skipRatio/after").asDouble()).isGreaterThan(0.4);
    assertThat(Folders.fingerprint(folder.resolve("ice/data"))).isEqualTo(rows);
    Ran again =
        Ran.run(
                "--table",
                folder.resolve("ice"),
                "--columns",
                "a,b",
                "--target-file-size",
                "60kB",
                "--json")
            .exits(0);
    assertThat(again.json().get("format").asText()).isEqualTo("Iceberg v2");
    assertThat(again.json().get("status").asText()).isEqualTo("nothing-to-do");
  }

  @ParameterizedTest
  @ValueSource(strings = {"i::UBIGINT", "make_timestamp(i)::TIMESTAMP_MS", "to_days(i::INT)"})
  void aTypeThatIcebergLacksIsRefusedBeforeWriting(String expression) throws IOException {
    Folders.write(folder.resolve("plain"), 10, Folders.SCATTERED + ", " + expression + " AS odd");
    assertThat(convert().exits(2).err()).contains("stores odd as");
    assertThat(folder.toFile().list()).containsExactly("plain");
  }

  @Test
  void aColumnOfTwoTypesIsRefused() throws IOException {
    Folders.write(folder.resolve("plain/one"), 10, Folders.SCATTERED + ", i AS odd");
    Folders.write(folder.resolve("plain/two"), 10, Folders.SCATTERED + ", i::TEXT AS odd");
    assertThat(convert().exits(2).err()).contains("one name and type");
  }
}
