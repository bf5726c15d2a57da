package dev.inlay.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourceTest {
  @Test
  void generatesTheSameRowsAndNoticesAChangedOne(@TempDir Path folder) throws Exception {
    Source.Recipe recipe = new Source.Recipe(Design.NESTED, "zstd", 1000, 2, 1);
    Source source = Source.of(recipe, folder.resolve("first"));
    String checksum = source.checksum(source.files(), "true");
    Source again = Source.of(recipe, folder.resolve("second"));
    assertThat(again.checksum(again.files(), "true")).isEqualTo(checksum).startsWith("1000 ");

    Path changed = folder.resolve("changed.parquet");
    try (Duck duck = new Duck()) {
      duck.run(
          "COPY (SELECT * REPLACE (if(id = 7, scores || [1], scores) AS scores) FROM %s) TO %s"
              .formatted(source.scan(source.files()), Duck.quote(changed)));
    }
    assertThat(source.checksum(List.of(changed), "true"))
        .isNotEqualTo(checksum)
        .startsWith("1000 ");
  }
}
