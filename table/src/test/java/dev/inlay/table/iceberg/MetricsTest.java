package dev.inlay.table.iceberg;

import static dev.inlay.table.Bounds.Rangeless.EMPTY;
import static dev.inlay.table.Bounds.Rangeless.UNKNOWN;
import static dev.inlay.table.iceberg.Rewrites.column;
import static dev.inlay.table.iceberg.Rewrites.optimize;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.ParquetFooter;
import dev.inlay.table.Snapshot;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MetricsTest {
  private static final Schema ALL_TYPES =
      new Schema(
          optional(1, "flag", Types.BooleanType.get()),
          optional(2, "i", Types.IntegerType.get()),
          optional(3, "l", Types.LongType.get()),
          optional(4, "f", Types.FloatType.get()),
          optional(5, "d", Types.DoubleType.get()),
          optional(6, "day", Types.DateType.get()),
          optional(7, "t", Types.TimeType.get()),
          optional(8, "ts", Types.TimestampType.withoutZone()),
          optional(9, "tz", Types.TimestampType.withZone()),
          optional(10, "s", Types.StringType.get()),
          optional(11, "fixed", Types.FixedType.ofLength(2)),
          optional(12, "bytes", Types.BinaryType.get()),
          optional(13, "d9", Types.DecimalType.of(9, 2)),
          optional(14, "d18", Types.DecimalType.of(18, 0)),
          optional(15, "d38", Types.DecimalType.of(38, 5)),
          optional(16, "nothing", Types.StringType.get()),
          optional(17, "point", Types.StructType.of(optional(19, "x", Types.LongType.get()))),
          optional(18, "tags", Types.ListType.ofOptional(20, Types.StringType.get())));

  @TempDir Path dir;

  private static Record row(Fixture fixture, int sign, double fraction) {
    Record point = GenericRecord.create(fixture.table.schema().findType("point").asStructType());
    point.set(0, sign * 7L);
    LocalDateTime time = LocalDateTime.of(sign > 0 ? 9999 : 1900, 12, 31, 12 + sign, 0, 0, 1000);
    return fixture.row(
        sign > 0,
        sign * 5,
        sign * ((1L << 60) + 1),
        (float) fraction,
        fraction,
        time.toLocalDate(),
        time.toLocalTime(),
        time,
        time.atOffset(ZoneOffset.UTC),
        sign > 0 ? "é😀".repeat(20) : "",
        new byte[] {(byte) sign, 0},
        ByteBuffer.wrap((sign + "x".repeat(30)).getBytes(StandardCharsets.UTF_8)),
        BigDecimal.valueOf(sign * 129L, 2),
        BigDecimal.valueOf(sign * ((1L << 53) + 1)),
        new BigDecimal(BigInteger.valueOf(sign).shiftLeft(100), 5),
        null,
        point,
        List.of("a"));
  }

  private Fixture allTypes() {
    Fixture fixture = new Fixture(dir, ALL_TYPES, PartitionSpec.unpartitioned());
    fixture.append(
        row(fixture, -1, -0.0), row(fixture, 1, 2.5), row(fixture, 1, Double.NaN), fixture.row());
    return fixture;
  }

  @Test
  void equalThoseOfIcebergsOwnWriter() {
    Fixture fixture = allTypes();
    var theirs = fixture.files().get(0);
    optimize(fixture.open(), "nothing");
    var ours = fixture.files().get(0);
    assertThat(ours.location()).contains("sorted-");
    assertThat(ours.lowerBounds()).hasSize(16).isEqualTo(theirs.lowerBounds());
    assertThat(ours.upperBounds()).isEqualTo(theirs.upperBounds());
    assertThat(ours.valueCounts()).isEqualTo(theirs.valueCounts());
    assertThat(ours.nullValueCounts()).isEqualTo(theirs.nullValueCounts());
    assertThat(ours.nanValueCounts()).containsValue(1L).isEqualTo(theirs.nanValueCounts());
    assertThat(ours.columnSizes().keySet()).isEqualTo(theirs.columnSizes().keySet());
    assertThat(ours.splitOffsets()).isEqualTo(theirs.splitOffsets());
    assertThat(ours.sortOrderId()).isZero();
  }

  @Test
  void scanAgreesWithFooters() {
    Fixture fixture =
        new Fixture(
            dir,
            ALL_TYPES,
            PartitionSpec.unpartitioned(),
            "write.metadata.metrics.default",
            "full");
    fixture.append(row(fixture, -1, -1.5), row(fixture, 1, 0.0), fixture.row());
    IcebergTable table = fixture.open();
    Snapshot snapshot = table.scan(column -> true);
    DataFile file = snapshot.files().get(0);
    ParquetFooter footer = table.footer(file);
    assertThat(snapshot.columns())
        .allSatisfy(
            column -> {
              assertThat(column.type().domain())
                  .isEqualTo(footer.schema().find(column).type().domain());
              assertThat(column.repeated()).isEqualTo(column.name().equals("tags.element"));
            });
    assertThat(file.bounds())
        .hasSize(17)
        .doesNotContain(UNKNOWN)
        .containsOnlyOnce(EMPTY)
        .isEqualTo(snapshot.boundedColumns().stream().map(footer::bounds).toList());
  }

  @Test
  void partitionValuesOfEveryTypeSurvive() {
    PartitionSpec.Builder spec =
        PartitionSpec.builderFor(ALL_TYPES)
            .hour("tz")
            .bucket("l", 8)
            .truncate("s", 2)
            .identity("point.x");
    Stream.of("flag", "f", "d", "day", "t", "ts", "fixed", "bytes", "d9", "d38", "nothing")
        .forEach(spec::identity);
    Fixture fixture = new Fixture(dir, ALL_TYPES, spec.build());
    for (double fraction : new double[] {-0.0, 0.0, Double.NaN}) {
      fixture.append(row(fixture, 1, fraction));
    }
    fixture.append(row(fixture, -1, 1));
    Supplier<List<String>> partitions =
        () ->
            fixture.files().stream()
                .map(file -> fixture.table.spec().partitionToPath(file.partition()))
                .sorted()
                .toList();
    List<String> before = partitions.get();
    assertThat(optimize(fixture.open(), "i")).isEmpty();
    assertThat(partitions.get()).doesNotHaveDuplicates().isEqualTo(before);
    assertThat(fixture.open().scan(column -> false).partitionColumns())
        .hasSize(12)
        .contains("point.x")
        .doesNotContain("tz", "l", "s");
  }

  @Test
  void followEachFilesOwnSchemaThroughEvolution() {
    Fixture fixture = allTypes();
    Snapshot old = fixture.open().scan(column -> Set.of("i", "f", "d9").contains(column.name()));
    fixture
        .table
        .updateSchema()
        .updateColumn("i", Types.LongType.get())
        .updateColumn("f", Types.DoubleType.get())
        .updateColumn("d9", Types.DecimalType.of(12, 2))
        .updateColumn("d18", Types.DecimalType.of(30, 0))
        .renameColumn("l", "renamed")
        .deleteColumn("s")
        .deleteColumn("fixed")
        .deleteColumn("bytes")
        .commit();
    fixture.table.updateSchema().addColumn("s", Types.StringType.get()).commit();
    Predicate<Column> widened = column -> Set.of("i", "f", "d9").contains(column.name());
    assertThat(fixture.open().scan(widened).files())
        .extracting(DataFile::bounds)
        .isEqualTo(old.files().stream().map(DataFile::bounds).toList());
    Record late = fixture.row(true, 1L << 40);
    late.setField("s", "new");
    fixture.append(late);
    List<String> rows = fixture.rows();

    optimize(fixture.open(), "s");

    assertThat(fixture.rows()).isEqualTo(rows);
    assertThat(fixture.open().scan(widened).files())
        .extracting(DataFile::bounds)
        .contains(old.files().get(0).bounds());
    for (Expression filter :
        List.of(
            Expressions.equal("i", -5L),
            Expressions.equal("f", 2.5),
            Expressions.equal("renamed", (1L << 60) + 1),
            Expressions.equal("d18", BigDecimal.valueOf(-(1L << 53) - 1)),
            Expressions.isNull("s"))) {
      assertThat(fixture.files(filter))
          .as("%s", filter)
          .singleElement()
          .matches(file -> file.recordCount() == 4);
    }
    assertThat(fixture.files(Expressions.equal("s", "new")))
        .singleElement()
        .matches(file -> file.recordCount() == 1);
    assertThat(fixture.files(Expressions.lessThan("i", -5L))).isEmpty();
    IcebergTable table = fixture.open();
    assertThat(table.keyNotes(table.scan(column -> true).boundedColumns()))
        .singleElement()
        .asString()
        .startsWith("d18 was widened");
  }

  @Test
  void noUuidIsHiddenFromIcebergsReader() {
    Schema schema =
        new Schema(
            optional(1, "tenant", Types.UUIDType.get()), optional(2, "u", Types.UUIDType.get()));
    Fixture fixture =
        new Fixture(dir, schema, PartitionSpec.builderFor(schema).identity("tenant").build());
    UUID tenant = new UUID(-1, 1);
    Random random = new Random(1);
    List<UUID> values =
        Stream.generate(() -> new UUID(random.nextLong(), random.nextLong())).limit(15).toList();
    for (int from = 0; from < 15; from += 5) {
      fixture.append(
          values.subList(from, from + 5).stream()
              .map(value -> fixture.row(tenant, value))
              .toArray(Record[]::new));
    }
    optimize(fixture.open(), "u");
    for (UUID value : values) {
      assertThat(
              fixture.files(
                  Expressions.and(
                      Expressions.equal("tenant", tenant), Expressions.equal("u", value))))
          .hasSizeLessThan(3)
          .anyMatch(
              file -> Fixture.read(file.location(), schema).contains(fixture.row(tenant, value)));
    }
  }

  @Test
  void aKeyBeyondTheHundredthColumnGetsBounds() {
    Schema wide =
        new Schema(
            IntStream.rangeClosed(1, 120)
                .mapToObj(id -> optional(id, "c" + id, Types.IntegerType.get()))
                .toList());
    Fixture fixture = new Fixture(dir, wide, PartitionSpec.unpartitioned());
    for (int file = 0; file < 2; file++) {
      fixture.append(
          fixture.row(Collections.nCopies(120, 1).toArray()),
          fixture.row(Collections.nCopies(120, 2).toArray()));
    }
    optimize(fixture.open(), "c110");
    assertThat(fixture.files(Expressions.equal("c110", 1))).hasSize(1);
    assertThat(fixture.files(Expressions.equal("c111", 1))).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({
    "write.metadata.metrics.column.id,none,1,",
    "write.metadata.metrics.default,full,1,",
    "write.metadata.metrics.default,truncate(16),4,first 16 characters",
    "write.metadata.metrics.column.url,truncate(27),2,first 27 characters",
    "write.metadata.metrics.column.url,counts,4,no bounds",
    "write.metadata.metrics.default,none,4,no bounds"
  })
  void aModeOfTheUsersIsObeyedAndForecast(
      String property, String mode, int filesRead, String note) {
    Fixture log = Fixture.log(dir, property, mode);
    IcebergTable table = log.open();
    optimize(table, "url");
    Snapshot snapshot = table.scan(column -> column.name().equals("url"));
    Column url = column(snapshot, "url");
    assertThat(log.files(Expressions.equal("url", Fixture.SITE + 17))).hasSize(filesRead);
    assertThat(snapshot.files())
        .allSatisfy(
            file ->
                assertThat(file.bounds())
                    .containsExactly(
                        table.recordedBounds(url, table.footer(file).bounds(url), false)));
    if (note == null) {
      assertThat(table.keyNotes(List.of(url))).isEmpty();
    } else {
      assertThat(table.keyNotes(List.of(url))).singleElement().asString().contains(property, note);
    }
  }
}
