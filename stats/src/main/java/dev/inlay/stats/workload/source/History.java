package dev.inlay.stats.workload.source;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import dev.inlay.stats.workload.sql.Lexer;
import dev.inlay.stats.workload.sql.Times;
import java.io.BufferedReader;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Query history in CSV and JSON, as Athena, Trino, Databricks and Snowflake export it. */
final class History {
  /** Field names in lower case and without punctuation, the best first. */
  private static final List<String> TEXT =
      List.of(
          "querytext",
          "statementtext",
          "querystring",
          "sqltext",
          "query",
          "sql",
          "statement",
          "text");

  private static final List<String> TIME =
      List.of(
          "starttime",
          "querystarttime",
          "querystarttimems",
          "submissiondatetime",
          "createtime",
          "created",
          "createdat",
          "started",
          "eventtime",
          "timestamp",
          "time",
          "endtime",
          "date");
  private static final List<String> WEIGHT =
      List.of("weight", "count", "executions", "executioncount", "runs");
  private static final int MAX_TITLE_LINES = 20;
  private static final long MAX_WEIGHT = 1_000_000_000;
  private static final double LEAST_MILLIS = 1e11;

  private History() {}

  static void readCsv(String text, String name, List<Entry> entries) throws IOException {
    int offset = 0;
    int skipped = 0;
    for (String line : text.lines().limit(MAX_TITLE_LINES).toList()) {
      for (String separator : List.of(",", ";", "\t", "|")) {
        List<String> header =
            Stream.of(line.split(Pattern.quote(separator), -1)).map(History::key).toList();
        if (!line.startsWith("#") && header.stream().anyMatch(TEXT::contains)) {
          // A header of one column has no separator, so commas in its rows are the query's own.
          readRows(
              text.substring(offset),
              header.size() == 1 && !line.contains(separator) ? '\0' : separator.charAt(0),
              name,
              skipped,
              entries);
          return;
        }
      }
      offset += line.length() + 1;
      skipped++;
    }
    entries.add(
        Entry.unusable(
            "the file has no column named query, query_text, statement_text or sql", name));
  }

  private static void readRows(
      String text, char separator, String name, int skipped, List<Entry> entries)
      throws IOException {
    String place = name;
    try (CsvParser parser = new CsvFactory().createParser(text)) {
      parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
      parser.enable(CsvParser.Feature.TRIM_SPACES);
      List<String> header = null;
      List<String> row = new ArrayList<>();
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.VALUE_STRING) {
          place =
              row.isEmpty()
                  ? name + ", line " + (skipped + parser.currentTokenLocation().getLineNr())
                  : place;
          row.add(parser.getText());
        } else if (token == JsonToken.END_ARRAY) {
          if (header == null) {
            header = row.stream().map(History::key).toList();
          } else if (row.stream().skip(header.size()).anyMatch(cell -> !cell.isBlank())) {
            entries.add(
                Entry.unusable(
                    "the row has more cells than the header; put the query in quotes", place));
          } else if (!row.stream().allMatch(String::isBlank) && !row.get(0).startsWith("#")) {
            Map<String, String> fields = new HashMap<>();
            for (int at = 0; at < Math.min(row.size(), header.size()); at++) {
              fields.putIfAbsent(header.get(at), row.get(at));
            }
            add(fields, place, entries);
          }
          row.clear();
        }
      }
    } catch (JsonProcessingException e) {
      entries.add(
          Entry.unusable("a quote is out of place, so the rest of the file cannot be read", place));
    }
  }

  /** One object a line, so that a bad line costs only itself; or one document over many lines. */
  static void readJson(BufferedReader reader, String head, String name, List<Entry> entries)
      throws IOException {
    ObjectMapper mapper = new ObjectMapper();
    String first = head.strip().lines().findFirst().orElse("").strip();
    if (first.startsWith("[") || first.endsWith("{") || first.endsWith("[")) {
      try (MappingIterator<JsonNode> nodes = mapper.readerFor(JsonNode.class).readValues(reader)) {
        while (nodes.hasNextValue()) {
          String place = name + ", line " + nodes.getCurrentLocation().getLineNr();
          add(nodes.nextValue(), place, entries);
        }
      } catch (JsonProcessingException e) {
        entries.add(Entry.unusable("not valid JSON, so the rest of the file cannot be read", name));
      }
      return;
    }
    int number = 0;
    for (String line = reader.readLine(); line != null; line = reader.readLine()) {
      String place = name + ", line " + ++number;
      String text = line.strip();
      // Nearly all of an event log is about tasks.
      boolean otherEvent = text.startsWith("{\"Event\":") && !text.contains("SQLExecutionStart\"");
      if (!text.isEmpty() && !otherEvent && !text.startsWith("#") && !text.startsWith("//")) {
        try {
          add(mapper.readTree(text), place, entries);
        } catch (JsonProcessingException e) {
          entries.add(Entry.unusable("not valid JSON", place));
        }
      }
    }
  }

  private static void add(JsonNode node, String place, List<Entry> entries) {
    Map<String, String> fields = new HashMap<>();
    addFields(node, fields);
    if (node.has("Event")) {
      if (node.path("Event").asText().endsWith("SQLExecutionStart")) {
        for (Entry scan :
            SparkPlans.read(
                node.path("physicalPlanDescription").asText().lines().toList(), line -> place)) {
          entries.add(scan.ran(1, time(fields)));
        }
      }
    } else if (node.has("table-name") && node.has("filter")) {
      entries.add(ScanReports.ofJson(node, place).ran(1, time(fields)));
    } else if (node.has("table-name") && node.has("operation")) {
      entries.add(Entry.unusable("not a query", place));
    } else if (first(fields, TEXT).isEmpty() && node.size() <= 3 && list(node) != null) {
      requireNonNull(list(node)).forEach(item -> add(item, place, entries));
    } else {
      add(fields, place, entries);
    }
  }

  /** An API's answer wraps its records in one array. */
  private static @Nullable JsonNode list(JsonNode node) {
    for (JsonNode child : node) {
      if (child.isArray() && child.path(0).isObject()) {
        return child;
      }
    }
    return null;
  }

  /** Outer fields win over nested ones of the same name. */
  private static void addFields(JsonNode node, Map<String, String> fields) {
    for (Map.Entry<String, JsonNode> field : node.properties()) {
      if (field.getValue().isTextual() || field.getValue().isNumber()) {
        fields.putIfAbsent(key(field.getKey()), field.getValue().asText());
      }
    }
    for (JsonNode child : node) {
      if (child.isObject()) {
        addFields(child, fields);
      }
    }
  }

  private static void add(Map<String, String> fields, String place, List<Entry> entries) {
    String text = first(fields, TEXT);
    String count = first(fields, WEIGHT);
    // 3.000 is three, or three thousand.
    double weight =
        count.isEmpty() ? 1 : count.matches("\\d{1,3}\\.000") ? Double.NaN : number(count);
    if (text.isEmpty()) {
      entries.add(Entry.unusable("the record has no query text", place));
    } else if (!(weight >= 0 && weight <= MAX_WEIGHT && weight == Math.rint(weight))) {
      entries.add(Entry.unusable("its count is not a plain whole number up to a billion", place));
    } else if (weight > 0) {
      Optional<Instant> time = time(fields);
      for (Lexer.Piece piece : Lexer.split(text)) {
        boolean needsTime =
            time.isEmpty()
                && !first(fields, TIME).isEmpty()
                && piece.text().toLowerCase(Locale.ROOT).matches("(?s).*(current_|now\\().*");
        entries.add(
            needsTime
                ? Entry.unusable(
                    "it refers to the current time, and its own is not written like 2024-01-31 12:00:00",
                    place)
                : Entry.of(piece.text(), place).ran((long) weight, time));
      }
    }
  }

  /** ISO 8601, or seconds or milliseconds since 1970. */
  private static Optional<Instant> time(Map<String, String> fields) {
    String text = first(fields, TIME);
    LocalDateTime moment = Times.moment(text);
    if (moment != null) {
      return Optional.of(moment.toInstant(ZoneOffset.UTC));
    }
    double number = text.isEmpty() ? 0 : number(text);
    double millis = number < LEAST_MILLIS ? number * 1000 : number;
    return millis >= LEAST_MILLIS && millis < 100 * LEAST_MILLIS
        ? Optional.of(Instant.ofEpochMilli((long) millis))
        : Optional.empty();
  }

  private static double number(String text) {
    try {
      return Double.parseDouble(text);
    } catch (NumberFormatException e) {
      return Double.NaN;
    }
  }

  private static String first(Map<String, String> fields, List<String> names) {
    for (String name : names) {
      String value = fields.getOrDefault(name, "").strip();
      if (!value.isEmpty()) {
        return value;
      }
    }
    return "";
  }

  private static String key(String name) {
    StringBuilder key = new StringBuilder();
    name.chars()
        .filter(Character::isLetterOrDigit)
        .forEach(c -> key.append(Character.toLowerCase((char) c)));
    return key.toString();
  }
}
