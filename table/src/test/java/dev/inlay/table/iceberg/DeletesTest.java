package dev.inlay.table.iceberg;

import static dev.inlay.table.InlayException.Kind.REFUSED;
import static dev.inlay.table.iceberg.Rewrites.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.table.storage.LocalFileIO;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.avro.DataWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeletesTest {
  @TempDir Path dir;

  /** Four files of 20 rows, and 2,000 keys in an Avro file that delete every other row. */
  private Deletes read(long memoryBytes, List<String> files) throws IOException {
    Fixture log = Fixture.log(dir);
    Schema keys = log.table.schema().select("id");
    var writer =
        Avro.writeDeletes(log.table.io().newOutputFile(dir + "/data/deletes.avro"))
            .forTable(log.table)
            .rowSchema(keys)
            .equalityFieldIds(1)
            .createWriterFunc(DataWriter::create)
            .<Record>buildEqualityWriter();
    try (writer) {
      LongStream.range(0, 2000)
          .forEach(key -> writer.write(GenericRecord.create(keys).copy("id", key * 77 % 2000 * 2)));
    }
    log.table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
    log.files().forEach(file -> files.add(file.location()));
    Deletes deletes =
        new Deletes(
            ((HasTableOperations) log.table).operations().current(),
            new RowReader(new LocalFileIO(), null),
            memoryBytes);
    deletes.read(Branch.MAIN, file -> true, 2);
    return deletes;
  }

  @Test
  void moreKeysThanMemoryAreMatchedInPasses() throws IOException {
    List<String> files = new ArrayList<>();
    Deletes deletes = read(20_000, files);
    assertThat(files)
        .hasSize(4)
        .allSatisfy(
            file ->
                assertThat(IntStream.range(0, 20).filter(deletes.of(file)::contains))
                    .containsExactly(0, 2, 4, 6, 8, 10, 12, 14, 16, 18));
  }

  @Test
  void morePositionsThanMemoryAreRefused() {
    assertFails(
            REFUSED,
            () -> {
              try {
                read(1, new ArrayList<>());
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            })
        .hasMessageContaining("--memory");
  }
}
