package dev.inlay.table;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What becomes of footers' key-value pairs when files are merged. A pair either changes how rows
 * are read, and then splits files into groups, or describes one file's rows, and then goes, or is
 * unknown, and then stays if all inputs agree on it.
 */
public final class FooterKeys {
  private static final String ARROW = "ARROW:schema";
  private static final String SPARK_VERSION = "org.apache.spark.version";
  private static final String SPARK_LEGACY_DATES = "org.apache.spark.legacyDateTime";
  private static final String SPARK_LEGACY_INT96 = "org.apache.spark.legacyINT96";
  private static final String SPARK_ZONE = "org.apache.spark.timeZone";
  private static final List<String> SPARK_CALENDAR =
      List.of(SPARK_VERSION, SPARK_LEGACY_DATES, SPARK_LEGACY_INT96, SPARK_ZONE);

  /** Schemas of other type systems, and the calendar and zone keys of Hive and Drill. */
  private static final Set<String> MEANINGFUL =
      Set.of(
          "org.apache.spark.sql.parquet.row.metadata",
          "parquet.avro.schema",
          "avro.schema",
          "parquet.proto.class",
          "parquet.proto.descriptor",
          "parquet.proto.writeSpecsCompliant",
          "thrift.class",
          "thrift.descriptor",
          "pig.schema",
          "r",
          "writer.time.zone",
          "writer.date.proleptic",
          "writer.zone.conversion.legacy",
          "is.date.correct");

  /** Row counts, claims of an order, and indexes over one file's rows. */
  private static final Pattern ABOUT_ONE_FILE =
      Pattern.compile(
          "(.*[._:-])?((n|num|total|number[._-]of)[._-]?(rows|records)|(row|record)s?[._-]?count"
              + "|sort(ed|ing)?[._-]?(by|order|columns))"
              + "|content_defined_chunking|hoodie_(min|max)_record_key|.*hudi\\.bloomfilter",
          Pattern.CASE_INSENSITIVE);

  private FooterKeys() {}

  /** Equal exactly when files with these pairs may be merged. */
  public static String signature(Map<String, String> keyValues) {
    StringBuilder signature = new StringBuilder(sparkCalendar(keyValues));
    for (Map.Entry<String, String> pair : new TreeMap<>(keyValues).entrySet()) {
      String meaning = meaning(pair.getKey(), pair.getValue());
      if (meaning != null) {
        signature.append(';').append(pair.getKey()).append('=');
        signature.append(meaning.length()).append(':').append(meaning);
      }
    }
    return signature.toString();
  }

  /**
   * The pairs for every output of merging files of one signature. If the signatures differ, as they
   * may where a table's own schema rules, the pairs that differ in meaning are left out.
   */
  public static Map<String, String> carry(List<Map<String, String>> inputs) {
    Map<String, String> carried = new LinkedHashMap<>();
    if (inputs.isEmpty()) {
      return carried;
    }
    // The calendar keys are read together, so they all come from one input.
    Map<String, String> model =
        Collections.max(inputs, Comparator.comparing(in -> in.getOrDefault(SPARK_VERSION, "")));
    boolean oneCalendar = inputs.stream().map(FooterKeys::sparkCalendar).distinct().count() == 1;
    model.forEach(
        (key, value) -> {
          String merged =
              SPARK_CALENDAR.contains(key) ? (oneCalendar ? value : null) : merge(key, inputs);
          if (merged != null) {
            carried.put(key, merged);
          }
        });
    return carried;
  }

  /**
   * The ordered categorical columns. Arrow takes the order of their categories from the order of
   * the dictionary page, which a rewrite does not keep.
   */
  public static List<String> orderedCategoricals(Map<String, String> keyValues) {
    String encoded = keyValues.get(ARROW);
    ArrowSchema schema = encoded == null ? null : ArrowSchema.parse(encoded);
    return schema == null ? List.of() : schema.orderedDictionaries();
  }

  private static @Nullable String meaning(String key, String value) {
    if (key.equals(ARROW)) {
      ArrowSchema schema = ArrowSchema.parse(value);
      return schema == null ? value : schema.fields() + signature(schema.metadata());
    } else if (isJson(key)) {
      return FooterJson.meaning(key, value);
    }
    return MEANINGFUL.contains(key) ? value : null;
  }

  private static @Nullable String merge(String key, List<Map<String, String>> inputs) {
    if (ABOUT_ONE_FILE.matcher(key).matches()
        || !inputs.stream().allMatch(input -> input.containsKey(key))) {
      return null;
    }
    List<String> values = inputs.stream().map(input -> input.get(key)).distinct().toList();
    if (values.size() > 1
        && values.stream().map(v -> Objects.toString(meaning(key, v), v)).distinct().count() > 1) {
      return null;
    } else if (key.equals(ARROW)) {
      return mergeArrow(values);
    }
    return isJson(key) ? FooterJson.merge(key, values) : values.get(0);
  }

  /** An Arrow schema holds a second copy of the pairs, and that is the one that pyarrow reads. */
  private static String mergeArrow(List<String> values) {
    List<ArrowSchema> schemas =
        values.stream().map(ArrowSchema::parse).filter(Objects::nonNull).toList();
    return schemas.isEmpty()
        ? values.get(0)
        : schemas.get(0).encodeWith(carry(schemas.stream().map(ArrowSchema::metadata).toList()));
  }

  private static boolean isJson(String key) {
    return key.equals(FooterJson.PANDAS) || key.equals(FooterJson.GEO);
  }

  /** Whether Spark reads this file's dates in the Julian calendar. */
  public static boolean hasLegacyDates(Map<String, String> keyValues) {
    String version = keyValues.get(SPARK_VERSION);
    return keyValues.containsKey(SPARK_LEGACY_DATES)
        || (version != null && version.compareTo("3.0.0") < 0);
  }

  /** Whether Spark reads this file's INT96 timestamps in the Julian calendar. */
  public static boolean hasLegacyInt96(Map<String, String> keyValues) {
    String version = keyValues.get(SPARK_VERSION);
    return keyValues.containsKey(SPARK_LEGACY_INT96)
        || (version != null && version.compareTo("3.1.0") < 0);
  }

  /** Only the pairs by which Spark chooses a file's calendar. */
  public static Map<String, String> calendar(Map<String, String> keyValues) {
    Map<String, String> pairs = new LinkedHashMap<>(keyValues);
    pairs.keySet().retainAll(SPARK_CALENDAR);
    return pairs;
  }

  /** How Spark rebases old dates and timestamps. It compares its versions as text, too. */
  private static String sparkCalendar(Map<String, String> keyValues) {
    String version = keyValues.get(SPARK_VERSION);
    boolean dates = hasLegacyDates(keyValues);
    boolean int96 = hasLegacyInt96(keyValues);
    return (version == null ? "" : "spark")
        + (dates ? " legacy dates" : "")
        + (int96 ? " legacy int96" : "")
        + (dates || int96 ? " in " + keyValues.get(SPARK_ZONE) : "");
  }
}
