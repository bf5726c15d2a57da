package dev.inlay.table.iceberg;

import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ManifestEvaluator;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManifestLayoutTest {
  private static final Schema SCHEMA = new Schema(required(1, "day", Types.IntegerType.get()));
  private static final int TARGET = 100_000;

  @TempDir Path dir;
  private final Random random = new Random(1);
  private Fixture fixture;

  @BeforeEach
  void createTable() {
    fixture =
        new Fixture(
            dir,
            SCHEMA,
            PartitionSpec.builderFor(SCHEMA).identity("day").build(),
            "commit.manifest.target-size-bytes",
            String.valueOf(TARGET));
  }

  private void append(IntStream days) {
    AppendFiles append = fixture.table.newFastAppend();
    days.forEach(
        day ->
            append.appendFile(
                DataFiles.builder(fixture.table.spec())
                    .withPartitionPath("day=" + day)
                    .withPath(dir + "/" + new BigInteger(800, random).toString(36) + ".parquet")
                    .withFileSizeInBytes(1)
                    .withRecordCount(1)
                    .withMetrics(new Metrics(1L, null, Map.of(1, 1L), Map.of(1, 0L), null))
                    .build()));
    append.commit();
  }

  private List<ManifestFile> tidy() {
    try (Run run = Run.start(LocalHome.open(dir, 2), Branch.MAIN)) {
      ManifestLayout.tidy(run, 1, 2);
    }
    return fixture.head().allManifests(fixture.table.io());
  }

  private Set<String> entries() {
    return fixture.files().stream()
        .map(file -> file.location() + file.dataSequenceNumber() + file.valueCounts())
        .collect(Collectors.toSet());
  }

  @Test
  void groupsByPartitionAndThenTouchesOnlyWhatChanged() {
    for (int commit = 0; commit < 20; commit++) {
      append(IntStream.range(0, 200));
    }
    Set<String> entries = entries();

    List<ManifestFile> manifests = tidy();

    assertThat(entries()).hasSize(4000).isEqualTo(entries);
    assertThat(manifests).hasSizeBetween(5, 8).allMatch(manifest -> manifest.length() <= TARGET);
    for (int day = 0; day < 200; day++) {
      var evaluator =
          ManifestEvaluator.forRowFilter(Expressions.equal("day", day), fixture.table.spec(), true);
      assertThat(manifests).filteredOn(evaluator::eval).hasSize(1);
    }
    long tidied = fixture.head().snapshotId();
    tidy();
    assertThat(fixture.head().snapshotId()).isEqualTo(tidied);

    append(IntStream.of(199, 200));
    append(IntStream.of(200, 201));
    List<ManifestFile> later = tidy();
    assertThat(later).hasSizeLessThanOrEqualTo(manifests.size() + 1);
    assertThat(later).filteredOn(manifest -> !manifests.contains(manifest)).hasSize(1);
  }

  @Test
  void splitsAPartitionThatOutgrowsOneManifest() {
    for (int commit = 0; commit < 20; commit++) {
      append(IntStream.range(0, 150).map(i -> 7));
    }
    assertThat(tidy()).hasSizeBetween(2, 5);
    long tidied = fixture.head().snapshotId();
    tidy();
    assertThat(fixture.head().snapshotId()).isEqualTo(tidied);
  }
}
