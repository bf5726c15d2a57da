package dev.inlay.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TablesTest {
  @TempDir Path parent;

  private static void assertRefused(String location, String reason) {
    assertThatThrownBy(() -> Tables.open(location, 1))
        .hasMessageContaining(reason)
        .hasMessageNotContaining("secret")
        .isInstanceOfSatisfying(
            InlayException.class, e -> assertThat(e.kind()).isEqualTo(InlayException.Kind.REFUSED));
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "a b", "p=a%2Fb", "12:30", "what?#", "é"})
  void everySpellingOpensTheSameFolder(String name) throws IOException {
    Path folder = Files.createDirectory(parent.resolve(name)).toRealPath();
    String relative = Path.of("").toAbsolutePath().relativize(folder).toString();
    for (String location :
        List.of(
            folder + "",
            folder + "/",
            folder + "/.",
            relative,
            "file:" + folder,
            "file://localhost" + folder,
            folder.toUri().toString())) {
      assertThat(Tables.open(location, 1).location()).as(location).isEqualTo(folder.toString());
    }
  }

  @Test
  void whatIsNoSupportedTableIsRefusedWithTheReason() throws IOException {
    assertRefused(parent + "/missing", "does not exist");
    assertRefused("", "empty");
    assertRefused("s3://user:secret@bucket/t", "not supported");
    assertRefused("file://host/t", "not supported");
    assertRefused(Files.writeString(parent.resolve("a.parquet"), "").toString(), "single file");
    Files.createDirectory(parent.resolve("_delta_log"));
    assertRefused(parent.toString(), "Delta log of");
  }

  @Test
  void icebergIsKnownByItsMetadata() throws IOException {
    Path metadata = Files.createDirectory(parent.resolve("metadata"));
    assertThat(Tables.open(parent.toString(), 1).format()).isEqualTo("Parquet folder");
    Path file =
        Files.writeString(
            metadata.resolve("v1.metadata.json"),
            """
            {"format-version": 1, "location": "%s", "last-updated-ms": 1, "last-column-id": 0,
             "schema": {"type": "struct", "fields": []}, "partition-spec": []}
            """
                .formatted(parent));
    for (Path location : List.of(parent, file)) {
      try (Table table = Tables.open(location.toString(), 1)) {
        assertThat(table.format()).isEqualTo("Iceberg v1");
      }
    }
  }
}
