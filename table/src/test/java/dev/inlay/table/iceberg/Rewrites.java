package dev.inlay.table.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.FooterReader;
import dev.inlay.table.InlayException;
import dev.inlay.table.ParquetFooter;
import dev.inlay.table.ParquetSchema;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Table;
import dev.inlay.table.Transaction;
import dev.inlay.table.Transaction.Lost;
import dev.inlay.table.Transaction.NewFile;
import dev.inlay.table.Transaction.Replacement;
import dev.inlay.table.WrittenFile;
import dev.inlay.table.WrittenFile.ColumnSummary;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.parquet.Parquet;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Statistics;

/** Stands in for the rewriter: sorts rows with Iceberg's Parquet writer, in their files' schema. */
final class Rewrites {
  private Rewrites() {}

  static Transaction begin(Table table) {
    return table.begin(column -> true, Duration.ZERO);
  }

  static Column column(Snapshot snapshot, String name) {
    return snapshot.columns().stream()
        .filter(column -> column.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  /** A whole run that sorts each partition by one key into as many files as it had. */
  static List<Lost> optimize(Table table, String key) {
    try (Transaction run = begin(table)) {
      List<Lost> lost = run.commit(sortAll(table, run, key), List.of(column(run.snapshot(), key)));
      run.finish();
      return lost;
    }
  }

  static List<Replacement> sortAll(Table table, Transaction run, String key) {
    return run.snapshot().files().stream()
        .collect(
            Collectors.groupingBy(
                file -> List.of(file.partition(), table.footer(file).schema().signature()),
                LinkedHashMap::new,
                Collectors.toList()))
        .values()
        .stream()
        .map(files -> sort(table, run, files, key))
        .toList();
  }

  static Replacement sort(Table table, Transaction run, List<DataFile> inputs, String key) {
    Schema schema =
        SchemaParser.fromJson(table.footer(inputs.get(0)).keyValues().get("iceberg.schema"));
    List<Record> rows = new ArrayList<>();
    inputs.forEach(input -> rows.addAll(Fixture.read(input.path(), schema)));
    rows.sort(Comparator.comparing(row -> String.valueOf(row.getField(key))));
    String partition = inputs.get(0).partition();
    List<WrittenFile> outputs = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      List<Record> share =
          rows.subList(rows.size() * i / inputs.size(), rows.size() * (i + 1) / inputs.size());
      try {
        outputs.add(
            write(
                run.create(partition, "sorted-" + UUID.randomUUID() + ".parquet"), schema, share));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return new Replacement(partition, inputs, outputs);
  }

  private static WrittenFile write(NewFile file, Schema schema, List<Record> rows)
      throws IOException {
    InMemoryOutputFile memory = new InMemoryOutputFile();
    FileAppender<Record> appender =
        Parquet.write(memory).schema(schema).createWriterFunc(GenericParquetWriter::create).build();
    try (appender) {
      appender.addAll(rows);
    }
    try (OutputStream out = file.output().create(0)) {
      out.write(memory.toByteArray());
    }
    ParquetFooter footer = new FooterReader().read(file.path(), file.input());
    Metrics metrics = appender.metrics();
    List<ColumnSummary> summaries = new ArrayList<>();
    for (ParquetSchema.Leaf leaf : footer.schema().leaves()) {
      ColumnMetaData chunk =
          footer.rowGroups().get(0).getColumns().get(leaf.index()).getMeta_data();
      Statistics statistics = chunk.getStatistics();
      int id = leaf.element().getField_id();
      boolean floating = leaf.type().order().isFloating();
      summaries.add(
          new ColumnSummary(
              chunk.getTotal_compressed_size(),
              chunk.getNum_values(),
              statistics.getNull_count(),
              metrics.nanValueCounts().getOrDefault(id, 0L),
              floating ? metrics.lowerBounds().get(id) : statistics.bufferForMin_value(),
              floating ? metrics.upperBounds().get(id) : statistics.bufferForMax_value()));
    }
    return new WrittenFile(
        file, appender.length(), rows.size(), footer.schema(), appender.splitOffsets(), summaries);
  }

  static org.assertj.core.api.AbstractThrowableAssert<?, ?> assertFails(
      InlayException.Kind kind, Runnable action) {
    return assertThatThrownBy(action::run)
        .isInstanceOfSatisfying(
            InlayException.class, e -> assertThat(e.kind()).as(e.getMessage()).isEqualTo(kind));
  }
}
