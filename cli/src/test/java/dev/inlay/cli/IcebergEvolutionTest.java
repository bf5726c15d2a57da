package dev.inlay.cli;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IcebergEvolutionTest {
  private static final Schema RICH =
      new Schema(
          required(1, "id", Types.LongType.get()),
          required(2, "count", Types.IntegerType.get()),
          optional(3, "share", Types.FloatType.get()),
          optional(4, "price", Types.DecimalType.of(7, 2)),
          optional(5, "note", Types.StringType.get()),
          optional(6, "tags", Types.ListType.ofOptional(8, Types.StringType.get())),
          optional(
              7,
              "place",
              Types.StructType.of(
                  optional(9, "x", Types.IntegerType.get()),
                  optional(10, "y", Types.StringType.get()))));

  @TempDir Path dir;

  @Test
  void aCopyIsRefusedIfAFileKeepsAnOlderSchema() {
    IcebergWriter writer = rich(2);
    Object[] copy = {
      "--table",
      writer.table.location(),
      "--columns",
      "id",
      "--output",
      dir.resolveSibling(dir.getFileName() + "-copy"),
      "--dry-run"
    };
    Ran.run(copy).exits(0);

    writer
        .table
        .updateSchema()
        .addColumn("place", "z", Types.IntegerType.get())
        .renameColumn("note", "remark")
        .commit();

    assertThat(Ran.run(copy).exits(2).err()).contains("match columns by name");
  }

  private IcebergWriter rich(int version) {
    IcebergWriter writer = new IcebergWriter(dir, version, RICH, PartitionSpec.unpartitioned());
    for (int file = 0; file < 2; file++) {
      List<Record> rows = new ArrayList<>();
      for (int i = file; i < 200; i += 2) {
        Record place =
            GenericRecord.create(writer.table.schema().findType("place").asStructType())
                .copy("x", i % 3 == 0 ? null : -i, "y", "y" + i);
        rows.add(
            i % 11 == 0
                ? writer.row((long) i, -i)
                : writer.row(
                    (long) i,
                    -i,
                    i / 7f,
                    BigDecimal.valueOf(50 - i, 2),
                    "n" + i % 5,
                    Arrays.asList("a", null, "t" + i).subList(0, i % 4),
                    place));
      }
      writer.append(rows);
    }
    return writer;
  }

  private static void assertRewrittenInto(int files, IcebergWriter writer, Object... words) {
    List<String> rows = writer.rows();
    writer.optimize(words);
    assertThat(writer.rows()).isEqualTo(rows);
    assertThat(writer.tasks("main")).hasSize(files);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void filesOfAllAgesMerge(int version) {
    IcebergWriter writer = rich(version);
    writer
        .table
        .updateSchema()
        .updateColumn("count", Types.LongType.get())
        .makeColumnOptional("count")
        .updateColumn("share", Types.DoubleType.get())
        .updateColumn("price", Types.DecimalType.of(15, 2))
        .updateColumn("place.x", Types.LongType.get())
        .deleteColumn("place.y")
        .deleteColumn("note")
        .renameColumn("tags", "the labels")
        .commit();
    writer
        .table
        .updateSchema()
        .addColumn("note", Types.StringType.get())
        .addColumn(
            "sizes",
            Types.MapType.ofOptional(1, 2, Types.StringType.get(), Types.IntegerType.get()))
        .moveAfter("price", "id")
        .commit();
    writer.append(
        List.of(
            writer.row(
                500L,
                new BigDecimal("1234567890123.45"),
                null,
                0.1,
                List.of("z"),
                null,
                "new",
                Map.of("k", 1))));

    assertRewrittenInto(1, writer, "--columns", "count,share,note");
  }

  @Test
  void defaultsAreWrittenOut() {
    IcebergWriter writer = rich(3);
    writer
        .table
        .updateSchema()
        .addColumn("text", Types.StringType.get(), Literal.of("none"))
        .addRequiredColumn("number", Types.IntegerType.get(), Literal.of(-4))
        .addColumn("flag", Types.BooleanType.get(), Literal.of(true))
        .addColumn("ratio", Types.FloatType.get(), Literal.of(-1.5f))
        .addColumn("small", Types.DecimalType.of(5, 1), Literal.of(new BigDecimal("-2.5")))
        .addColumn("large", Types.DecimalType.of(30, 1), Literal.of(new BigDecimal("-2.5")))
        .addColumn("day", Types.DateType.get(), Literal.of(19_000))
        .addColumn("token", Types.UUIDType.get(), Literal.of(new UUID(-1, 2)))
        .commit();
    writer.append(List.of(writer.row(500L, 1, null, null, null, null, null, null, 9)));

    assertRewrittenInto(1, writer, "--columns", "text,number");
    assertThat(writer.rows())
        .filteredOn(row -> row.contains("|none|-4|true|-1.5|-2.5|-2.5|2022-01-08|"))
        .hasSize(200);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void filesThatCannotTakeTheNewSchemaStayApart(boolean nested) {
    IcebergWriter writer = rich(3);
    var update = writer.table.updateSchema();
    (nested
            ? update.addColumn("place", "z", Types.IntegerType.get(), Literal.of(3))
            : update.updateColumn("price", Types.DecimalType.of(25, 2)))
        .commit();
    writer.append(List.of(writer.row(500L, 1)));
    writer.deleteByPosition(row -> row.id() % 5 == 1);

    assertRewrittenInto(2, writer);
    assertRewrittenInto(2, writer, "--full");
  }

  @Test
  void importedFilesAreMatchedByName() throws SQLException, IOException {
    IcebergWriter writer =
        new IcebergWriter(
            dir.resolve("table"), 2, RICH, PartitionSpec.builderFor(RICH).identity("note").build());
    Path file = dir.resolve("imported.parquet");
    try (var duck = DriverManager.getConnection("jdbc:duckdb:");
        var statement = duck.createStatement()) {
      statement.execute(
          "copy (select (i / 4)::float as share, i id, ['a', i::varchar] tags, {'y': 'y', 'x': i::int} place, -i::int as count from range(50) t(i)) to '"
              + file.toString().replace("'", "''")
              + "'");
    }
    writer.table.updateSchema().makeColumnOptional("id").makeColumnOptional("count").commit();
    writer
        .table
        .newAppend()
        .appendFile(
            DataFiles.builder(writer.table.spec())
                .withPath(file.toString())
                .withPartitionPath("note=old")
                .withFileSizeInBytes(Files.size(file))
                .withRecordCount(50)
                .build())
        .commit();
    writer
        .table
        .updateProperties()
        .set(
            "schema.name-mapping.default",
            NameMappingParser.toJson(MappingUtil.create(writer.table.schema())))
        .commit();
    writer.table.updateSchema().renameColumn("count", "total").commit();
    writer.append(List.of(writer.row(500L, 1, null, null, "old")));
    writer.deleteByEquality(List.of(writer.row(7L, 0, null, null, "old")), "id", "note");

    assertRewrittenInto(1, writer);
    assertThat(writer.rows()).hasSize(50).contains("8|-8|2.0|null|old|[a, 8]|Record(8, y)");
  }

  @Test
  void filesOfAnOlderSpecStayInIt() {
    IcebergWriter writer = IcebergWriter.events(dir, 2, "eu", "us");
    writer.deleteByPosition(row -> row.id() % 3 == 0);
    writer.table.updateSpec().removeField("region").commit();
    writer.appendEvents("eu", 10);
    writer.appendEvents("us", 10);
    writer.deleteByEquality(List.of(writer.row(1L), writer.row(202L), writer.row(401L)), "id");

    assertRewrittenInto(3, writer);
    assertThat(writer.tasks("main"))
        .allMatch(task -> task.deletes().isEmpty())
        .extracting(task -> task.spec().specId())
        .containsExactlyInAnyOrder(0, 0, 1);
  }

  @Test
  void aBranchIsOptimizedAndUndoneAlone() {
    IcebergWriter writer = IcebergWriter.events(dir, 3, "eu");
    long main = writer.table.currentSnapshot().snapshotId();
    writer.table.manageSnapshots().createBranch("audit").createTag("release", main).commit();
    writer
        .table
        .newRowDelta()
        .addDeletes(writer.equalityDeletes(List.of(writer.row(5L)), "id"))
        .toBranch("audit")
        .commit();
    List<String> rows = writer.rows("audit");

    writer.optimize("--branch", "audit");

    assertThat(writer.rows("audit")).hasSize(199).isEqualTo(rows);
    assertThat(writer.tasks("audit"))
        .singleElement()
        .satisfies(task -> assertThat(task.deletes()).isEmpty());
    Ran.run("undo", "--table", dir).exits(2);
    Ran.run("undo", "--table", dir, "--branch", "audit").exits(0);
    assertThat(writer.rows("audit")).isEqualTo(rows);
    assertThat(writer.tasks("audit")).hasSize(2);
    assertThat(writer.table.currentSnapshot().snapshotId()).isEqualTo(main);
    assertThat(Ran.run("scan", "--table", dir, "--branch", "release").exits(2).err())
        .contains("tag", "audit");
    assertThat(Ran.run("scan", "--table", dir, "--branch", "adit").exits(2).err())
        .contains("no branch", "audit");
  }

  @Test
  void fragmentedManifestsAloneAreMerged() {
    IcebergWriter writer = new IcebergWriter(dir, 3, IcebergWriter.EVENTS, IcebergWriter.BY_REGION);
    IntStream.range(0, 8).forEach(region -> writer.appendEvents("r" + region, 10));
    List<String> rows = writer.rows();

    JsonNode report = writer.optimize();

    assertThat(report.get("status").asText()).isEqualTo("optimized");
    assertThat(report.at("/files/rewritten").asInt()).isZero();
    assertThat(report.get("manifests").toString()).isEqualTo("{\"before\":8,\"after\":1}");
    assertThat(writer.rows()).isEqualTo(rows);
    assertThat(writer.optimize().get("status").asText()).isEqualTo("nothing-to-do");
  }
}
