package dev.inlay.rewriter;

import dev.inlay.rewriter.column.Physical;
import dev.inlay.rewriter.write.ColumnFormat;
import dev.inlay.rewriter.write.FileFormat;
import dev.inlay.table.DataFile;
import dev.inlay.table.FooterKeys;
import dev.inlay.table.InlayException;
import dev.inlay.table.ParquetFooter;
import dev.inlay.table.ParquetSchema;
import dev.inlay.table.Projection;
import dev.inlay.table.WriteSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.parquet.Version;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;

/**
 * Learns from the footers of a group's inputs how its outputs are written. {@link #add} is
 * thread-safe.
 */
final class GroupFormat {
  private static final String CREATED_BY = "inlay version 0.1.0";

  /** Passes the presence of an old reader on to later rewrites, once its own files are gone. */
  private static final String BASIC_BUILD = " (build inlay-basic)";

  private static final Set<Encoding> DELTAS =
      Set.of(Encoding.DELTA_BINARY_PACKED, Encoding.DELTA_LENGTH_BYTE_ARRAY);

  /**
   * Whoever wrote a table is likely to read it too, and these engines know only the plain and
   * dictionary encodings.
   */
  private static final Pattern BASIC_WRITER =
      Pattern.compile(".*inlay-basic|fastparquet|impala|parquet-mr version 1\\.(\\d|10|11)\\.");

  private static final Pattern BASIC_SPARK = Pattern.compile("2\\.|3\\.[0-3]\\.");

  private final ParquetSchema schema;
  private final boolean hasParquetMrInt96;
  private final long[] allBytesByCodec = new long[CompressionCodec.values().length];
  private final long[][] bytesByCodec;
  private final boolean[] bloomFilters;
  private final Set<Map<String, String>> keyValues = new LinkedHashSet<>();

  private final Set<Encoding> usedEncodings = new HashSet<>();
  private boolean hasBasicWriter;
  private boolean entersIceberg;

  GroupFormat(DataFile file, ParquetFooter first) {
    Projection projection = file.projection(first);
    schema = projection.schema();
    hasParquetMrInt96 = projection.keepsParquetMrInt96(first);
    bytesByCodec = new long[schema.leaves().size()][CompressionCodec.values().length];
    bloomFilters = new boolean[bytesByCodec.length];
    keyValues.add(carried(projection));
  }

  /**
   * What is particular to one file is dropped at once, or each of many small files would add a
   * variant.
   */
  private Map<String, String> carried(Projection projection) {
    return keyValues.contains(projection.keyValues())
        ? projection.keyValues()
        : FooterKeys.carry(List.of(projection.keyValues()));
  }

  private static boolean hasFieldIds(ParquetSchema of) {
    return of.elements().stream().anyMatch(SchemaElement::isSetField_id);
  }

  synchronized void add(DataFile file, ParquetFooter footer) {
    Projection projection = file.projection(footer);
    if (!projection.schema().signature().equals(schema.signature())) {
      throw new IllegalArgumentException(file.path() + " does not have the schema of its group");
    } else if (footer.rows() != file.rows()) {
      throw InlayException.unreadable(
          file.path(),
          "it has " + footer.rows() + " rows where the table lists " + file.rows(),
          null);
    }
    keyValues.add(carried(projection));
    // A file that gains field ids enters Iceberg, whose vectorized reader long knew no delta
    // encodings.
    entersIceberg |= hasFieldIds(schema) && !hasFieldIds(footer.schema());
    hasBasicWriter |=
        BASIC_WRITER.matcher(Objects.toString(footer.metadata().getCreated_by(), "")).lookingAt()
            || BASIC_SPARK
                .matcher(footer.keyValues().getOrDefault("org.apache.spark.version", ""))
                .lookingAt();
    for (RowGroup group : footer.rowGroups()) {
      for (int leaf = 0; leaf < bloomFilters.length; leaf++) {
        ParquetSchema.Leaf stored = projection.sources().get(leaf).stored();
        if (stored == null) {
          continue;
        }
        ColumnMetaData chunk = group.getColumns().get(stored.index()).getMeta_data();
        allBytesByCodec[chunk.getCodec().getValue()] +=
            Math.max(1, chunk.getTotal_compressed_size());
        bytesByCodec[leaf][chunk.getCodec().getValue()] +=
            Math.max(1, chunk.getTotal_compressed_size());
        usedEncodings.addAll(chunk.getEncodings());
        bloomFilters[leaf] |= chunk.isSetBloom_filter_offset();
      }
    }
  }

  /**
   * A column keeps the codec of most of its bytes, and a bloom filter if any input has one, unless
   * the table says otherwise.
   */
  synchronized FileFormat build(WriteSettings settings) {

    settings.bloomFilterColumns().stream()
        .map(schema::find)
        .filter(Objects::nonNull)
        .forEach(leaf -> bloomFilters[leaf.index()] = true);
    Set<Encoding> deltas =
        DELTAS.stream()
            .filter(encoding -> !entersIceberg)
            .filter(
                encoding ->
                    usedEncodings.contains(encoding)
                        || (settings.deltaEncodings() && !hasBasicWriter))
            .collect(Collectors.toUnmodifiableSet());
    List<ColumnFormat> columns = new ArrayList<>();
    for (ParquetSchema.Leaf leaf : schema.leaves()) {
      long[] own = bytesByCodec[leaf.index()];
      long[] bytes = Arrays.stream(own).sum() > 0 ? own : allBytesByCodec;
      CompressionCodec commonest =
          Collections.max(
              List.of(CompressionCodec.values()),
              Comparator.comparingLong(codec -> bytes[codec.getValue()]));
      columns.add(
          new ColumnFormat(
              Physical.of(leaf),
              Objects.requireNonNullElse(settings.codec(), commonest),
              settings.compressionLevel(),
              bloomFilters[leaf.index()],
              deltas,
              settings.chunks().of(leaf)));
    }
    String createdBy =
        (hasParquetMrInt96 ? "parquet-mr version " + Version.VERSION_NUMBER : CREATED_BY)
            + (hasBasicWriter ? BASIC_BUILD : " (build inlay)");
    return new FileFormat(schema, columns, FooterKeys.carry(List.copyOf(keyValues)), createdBy);
  }
}
