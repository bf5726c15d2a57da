package dev.inlay.table.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogSettingsTest {
  @TempDir Path folder;

  private Map<String, String> read(
      String yaml, Map<String, String> variables, Map<String, String> given) throws IOException {
    Files.writeString(folder.resolve(".pyiceberg.yaml"), yaml);
    Map<String, String> environment = new HashMap<>(variables);
    environment.put("HOME", folder.resolve("home").toString());
    return CatalogSettings.of("My-Lake", given, environment, folder);
  }

  @Test
  void optionsOutrankVariablesWhichOutrankTheFile() throws IOException {
    assertThat(
            read(
                "\uFEFFCatalog:\r\n  my-lake:\r\n    URI: http://file\r\n    token: 0123\r\n    s3.region: no\r\n    s3:\r\n      access-key-id: a\r\n",
                Map.of(
                    "PYICEBERG_CATALOG__MY_LAKE__S3__ACCESS_KEY_ID",
                    "variable",
                    "PYICEBERG_CATALOG__MY_LAKE__URI",
                    "http://variable"),
                Map.of("uri", "http://option")))
        .containsAllEntriesOf(
            Map.of(
                "type",
                "rest",
                "uri",
                "http://option",
                "token",
                "0123",
                "s3.region",
                "no",
                "s3.access-key-id",
                "variable"));
  }

  @Test
  void onlyTheFirstFileCounts() throws IOException {
    Files.writeString(
        Files.createDirectory(folder.resolve("home")).resolve(".pyiceberg.yaml"),
        "catalog:\n  other:\n    type: glue\n");
    String yaml = "catalog:\n  my-lake:\n    uri: http://a\n";
    assertThatThrownBy(() -> read(yaml, Map.of(), Map.of()))
        .hasMessageContaining("Configured catalogs: other");
    assertThat(read(yaml, Map.of("PYICEBERG_HOME", folder.toString()), Map.of()))
        .containsEntry("uri", "http://a");
  }

  @Test
  void aBrokenLineIsNamedButNotQuoted() {
    assertThatThrownBy(
            () -> read("catalog:\n  my-lake:\n    token: hidden: word\n", Map.of(), Map.of()))
        .hasMessageContaining("Line 3")
        .hasMessageNotContaining("hidden")
        .hasNoCause();
  }

  @Test
  void translatesPythonsSpellings() throws IOException {
    assertThat(
            read(
                "",
                Map.of(),
                Map.of("uri", "postgresql+psycopg2://me:p%40ss+w0rd@db:5432/lake?sslmode=require")))
        .containsAllEntriesOf(
            Map.of(
                "uri",
                "jdbc:postgresql://db:5432/lake?sslmode=require",
                "jdbc.user",
                "me",
                "jdbc.password",
                "p@ss+w0rd"));
    assertThat(
            read(
                "catalog:\n  my-lake:\n    uri: http://a\n    auth:\n      type: oauth2\n      oauth2:\n        client_id: me\n        client_secret: s3same\n        token_url: http://b\n",
                Map.of(),
                Map.of()))
        .containsAllEntriesOf(
            Map.of(
                "credential",
                "me:s3same",
                "oauth2-server-uri",
                "http://b",
                "rest.auth.type",
                "oauth2"));
  }
}
