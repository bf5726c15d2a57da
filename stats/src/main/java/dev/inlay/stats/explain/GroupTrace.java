package dev.inlay.stats.explain;

import dev.inlay.stats.workload.Filter;
import dev.inlay.stats.workload.Match;
import dev.inlay.stats.workload.Query;
import dev.inlay.table.Column;
import dev.inlay.table.ColumnStatistics;
import dev.inlay.table.ColumnStatistics.Presence;
import dev.inlay.table.ParquetFooter;
import dev.inlay.table.ParquetSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Follows queries through one row group: its footer entry, dictionaries, bloom filters and pages.
 */
final class GroupTrace {
  private final ParquetFooter footer;
  private final RowGroup group;
  private final Function<Filter.Comparison, Match> ofFile;
  private final List<Chunk> chunks = new ArrayList<>();
  private final long[] pages;

  /** {@code ofFile} tells what the file's partition and manifest entry prove. */
  GroupTrace(
      SeekableInputStream in,
      ParquetFooter footer,
      RowGroup group,
      Function<Filter.Comparison, Match> ofFile,
      Decompressor decompressor)
      throws IOException {
    this.footer = footer;
    this.group = group;
    this.ofFile = ofFile;
    this.pages = new long[footer.schema().leaves().size()];
    for (ParquetSchema.Leaf leaf : footer.schema().leaves()) {
      chunks.add(new Chunk(in, group, leaf, decompressor));
      pages[leaf.index()] = chunks.get(leaf.index()).pages();
    }
  }

  Amount whole() {
    return Amount.ofGroup(
        Arrays.stream(pages).sum(),
        group.getNum_rows(),
        chunks.stream().mapToLong(Chunk::bytes).sum());
  }

  Match byFooter(Filter filter) {
    return group.getNum_rows() == 0 ? Match.CANNOT : filter.evaluate(this::byFooter);
  }

  private Match byFooter(Filter.Comparison comparison) {
    return ofFile.apply(comparison).refine(comparison.match(statistics(comparison.column())));
  }

  /** Where columns go by id, one that a file lacks may have a default; otherwise it is null. */
  ColumnStatistics statistics(Column column) {
    ParquetSchema.Leaf leaf = footer.schema().find(column);
    if (leaf == null) {
      return column.fieldId() == Column.BY_NAME
          ? ColumnStatistics.ALL_NULL
          : ColumnStatistics.UNKNOWN;
    }
    // Without a NaN count, parquet-mr sorts NaN last, so it would be the maximum.
    boolean nanVoidsBounds =
        Objects.toString(footer.metadata().getCreated_by(), "").startsWith("parquet-mr");
    return chunks.get(leaf.index()).statistics(footer.bounds(group, column), nanVoidsBounds);
  }

  /** Adds what is left after the stages below the footer. */
  void descend(Query query, Map<Stage, Amount> left) throws IOException {
    Filter filter = query.filter();
    IdentityHashMap<Filter.Comparison, Match> known = new IdentityHashMap<>();
    for (Filter.Comparison comparison : filter.comparisons()) {
      Chunk chunk = comparable(comparison.column());
      Match match = byFooter(comparison);
      boolean byNull =
          comparison.possible().nulls() && statistics(comparison.column()).nulls() != Presence.NONE;
      boolean lacking =
          match == Match.MAY && chunk != null && !byNull && chunk.lacks(comparison.possible());
      known.put(comparison, lacking ? Match.CANNOT : match);
    }
    if (filter.evaluate(comparison -> known.getOrDefault(comparison, Match.MAY)) == Match.CANNOT) {
      return;
    }
    left.merge(Stage.DICTIONARY, whole(), Amount::plus);
    NavigableMap<Long, Long> rows = rows(filter, known);
    if (!rows.isEmpty()) {
      left.merge(Stage.PAGE_INDEX, read(chunks, rows), Amount::plus);
      left.merge(
          Stage.PROJECTION,
          read(chunks.stream().filter(chunk -> isRead(chunk, query)).toList(), rows),
          Amount::plus);
    }
  }

  private boolean isRead(Chunk chunk, Query query) {
    ParquetSchema.Leaf leaf = chunk.leaf();
    return query.columns().stream().anyMatch(column -> leaf.equals(footer.schema().find(column)));
  }

  private @Nullable Chunk comparable(Column column) {
    ParquetSchema.Leaf leaf = footer.schema().find(column);
    return leaf == null || !leaf.type().domain().equals(column.type().domain())
        ? null
        : chunks.get(leaf.index());
  }

  /** The row ranges that pages cannot rule out, each start with its exclusive end. */
  private NavigableMap<Long, Long> rows(
      Filter filter, IdentityHashMap<Filter.Comparison, Match> known) throws IOException {
    Map<Column, Chunk> indexed = new HashMap<>();
    TreeSet<Long> edges = new TreeSet<>(List.of(0L));
    for (Filter.Comparison comparison : known.keySet()) {
      Chunk chunk = comparable(comparison.column());
      if (chunk != null && chunk.hasPageIndex() && known.get(comparison) == Match.MAY) {
        indexed.put(comparison.column(), chunk);
        chunk.locations().forEach(page -> edges.add(page.getFirst_row_index()));
      }
    }
    TreeMap<Long, Long> rows = new TreeMap<>();
    for (long start : edges) {
      Map<Column, ColumnStatistics> here = new HashMap<>();
      for (Map.Entry<Column, Chunk> each : indexed.entrySet()) {
        here.put(each.getKey(), each.getValue().pageAt(start, statistics(each.getKey()).nans()));
      }
      Match match =
          filter.evaluate(
              comparison ->
                  known
                      .getOrDefault(comparison, Match.MAY)
                      .refine(
                          comparison.match(
                              here.getOrDefault(comparison.column(), ColumnStatistics.UNKNOWN))));
      if (match != Match.CANNOT) {
        rows.put(start, Objects.requireNonNullElse(edges.higher(start), group.getNum_rows()));
      }
    }
    return rows;
  }

  /** The pages that hold any of the rows, with their dictionaries. */
  private Amount read(List<Chunk> wanted, NavigableMap<Long, Long> rows) throws IOException {
    long rowCount =
        rows.entrySet().stream().mapToLong(range -> range.getValue() - range.getKey()).sum();
    long pageCount = 0;
    long bytes = 0;
    for (Chunk chunk : wanted) {
      pageCount += pages[chunk.leaf().index()];
      bytes += chunk.bytes();
      List<PageLocation> locations =
          rowCount == group.getNum_rows() ? List.of() : chunk.locations();
      for (int page = 0; page < locations.size(); page++) {
        long end =
            page + 1 < locations.size()
                ? locations.get(page + 1).getFirst_row_index()
                : group.getNum_rows();
        Map.Entry<Long, Long> last = rows.lowerEntry(end);
        if (last == null || last.getValue() <= locations.get(page).getFirst_row_index()) {
          pageCount--;
          bytes -= locations.get(page).getCompressed_page_size();
        }
      }
    }
    return Amount.ofGroup(pageCount, rowCount, bytes);
  }
}
