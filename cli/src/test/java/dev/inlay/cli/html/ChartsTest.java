package dev.inlay.cli.html;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.report.ScanReport;
import dev.inlay.cli.report.TableHeading;
import dev.inlay.cli.report.Turn;
import dev.inlay.stats.TableScan;
import dev.inlay.table.Bounds;
import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.KeyOrder;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Value;
import dev.inlay.table.ValueType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChartsTest {
  @Test
  void aHundredThousandFilesMakeASmallPageThatCountsThemAll() {
    ValueType type = new ValueType("int64", KeyOrder.SIGNED, "integer");
    List<Column> columns =
        List.of(new Column(List.of("x"), 1, type, false), new Column(List.of("y"), 2, type, false));
    List<DataFile> files =
        IntStream.range(0, 100_000)
            .mapToObj(
                at -> new DataFile("f" + at, "", 9, 9, List.of(cell(at % 400), cell(at / 400))))
            .toList();
    Snapshot snapshot = new Snapshot(columns, columns, List.of(), files, List.of(), List.of());
    ScanReport scan =
        new ScanReport(
            new TableHeading("t", "Iceberg v2"),
            snapshot,
            TableScan.of(snapshot, 9),
            List.of(),
            false);
    HtmlReport page = new HtmlReport();

    page.add(new Turn("t", scan, 0, Duration.ZERO));

    assertThat(page.text(Instant.EPOCH))
        .hasSizeLessThan(60_000)
        .contains(
            ": 250 of 100,000 files read (96 drawn)", ": 400 of 100,000 files read (600 drawn)");
  }

  private static Bounds cell(long number) {
    return Bounds.of(Value.of(10 * number), Value.of(10 * number + 9));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "date | SIGNED | -1 | 1969-12-31",
        "timestamp(us) | SIGNED | 1700000000000000 | 2023-11-14 22:13",
        "timestamp(ms) | SIGNED | 9223372036854775807 | +292278994-08-17 07:12",
        "time(ms) | SIGNED | 3661000 | 01:01:01",
        "decimal(9,2) | SIGNED | -1205 | -12.05",
        "uint64 | UNSIGNED_64 | -1 | 18446744073709551615",
        "double | DOUBLE | -4613937818241073152 | -1.5",
        "boolean | SIGNED | 1 | true",
      })
  void labelsShowValuesInTheirOwnType(String type, KeyOrder order, long bits, String label) {
    assertThat(Labels.of(Value.of(order.number(bits)), new ValueType(type, order, type)))
        .isEqualTo(label);
  }
}
