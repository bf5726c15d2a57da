package dev.inlay.bench;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A table's keys, and its columns as DuckDB expressions of the row number {@code id}. No key is
 * related to the order of arrival, so every row has to move.
 */
record Design(String name, List<String> keys, String columns) {
  /** Random but repeatable draws. Each salt, below 1000, gives an independent stream. */
  static final String MACROS =
      """
      CREATE MACRO pick(id, salt, n) AS (hash(id * 1000 + salt) % n::UBIGINT)::BIGINT;
      CREATE MACRO unit(id, salt) AS pick(id, salt, 1000000000) / 1e9;
      CREATE MACRO skewed(id, salt, n) AS floor(n * unit(id, salt) ** 3)::BIGINT;
      CREATE MACRO instant(id, salt) AS to_timestamp(1735689600 + pick(id, salt, 31536000));
      CREATE MACRO word(n) AS substr(translate(md5(n::VARCHAR), '0123456789', 'ilmnorstuv'), 1, 4 + n % 7);
      """;

  static final Design NUMBERS =
      new Design(
          "numbers",
          List.of("turbine", "measured_at"),
          """
          pick(id, 1, 40000)::INT AS turbine,
          instant(id, 2) AS measured_at,
          (pick(id, 1, 40000) // 80)::INT AS farm,
          round(30 * unit(id, 3) * unit(id, 4), 2) AS wind_speed,
          pick(id, 5, 360)::INT AS heading,
          (8 + 9 * unit(id, 6))::FLOAT AS rotor_rpm,
          5000 * unit(id, 7) AS power,
          (pick(id, 8, 9000000) / 1000)::DECIMAL(12, 3) AS energy,
          CASE WHEN pick(id, 9, 20) = 0 THEN skewed(id, 10, 300)::INT END AS fault,
          pick(id, 11, 50) > 0 AS online
          """);

  static final Design STRINGS =
      new Design(
          "strings",
          List.of("package", "network"),
          """
          word(skewed(id, 1, 900)) || '-' || word(pick(id, 2, 200)) AS package,
          'net-' || word(pick(id, 3, 30000)) AS network,
          concat_ws('.', skewed(id, 4, 12), pick(id, 5, 30), skewed(id, 6, 9)) AS release,
          ['linux', 'darwin', 'windows', 'freebsd'][1 + skewed(id, 7, 4)] AS platform,
          'installer/' || skewed(id, 8, 400) || ' (compatible; resolver; build agent)' AS client,
          concat_ws('/', '/mirror/pool', word(pick(id, 9, 50)), word(pick(id, 10, 99999))) AS path,
          md5(id::VARCHAR)[:20] AS request,
          CASE WHEN pick(id, 11, 8) = 0
            THEN 'retried after ' || word(pick(id, 12, 5000)) || ' timed out' END AS remark
          """);

  static final Design MIXED =
      new Design(
          "mixed",
          List.of("sender", "posted_at"),
          """
          skewed(id, 1, 2000000) AS sender,
          instant(id, 2) AS posted_at,
          'depot-' || word(pick(id, 3, 16)) AS depot,
          word(skewed(id, 4, 20000)) AS town,
          ['standard', 'express', 'economy', 'freight', 'return'][1 + skewed(id, 5, 5)] AS service,
          upper(md5(id::VARCHAR)[:14]) AS barcode,
          (50 + skewed(id, 6, 30000))::INT AS grams,
          (3 + skewed(id, 7, 9000) / 100)::DECIMAL(10, 2) AS postage,
          round(900 * unit(id, 8), 3) AS distance,
          CASE WHEN pick(id, 9, 10) > 0
            THEN DATE '2025-01-02' + (pick(id, 2, 31536000) // 86400 + skewed(id, 10, 9))::INT
            END AS delivered_on,
          pick(id, 11, 4) = 0 AS insured
          """);

  static final Design NESTED =
      new Design(
          "nested",
          List.of("player", "started_at"),
          """
          pick(id, 1, 500000) AS player,
          instant(id, 2) AS started_at,
          {'arena': word(skewed(id, 3, 60)),
           'spawn': {'x': pick(id, 4, 4096)::INT, 'y': pick(id, 5, 4096)::INT}} AS place,
          [skewed(id, 10 + n, 5000)::INT FOR n IN range(pick(id, 6, 6))] AS scores,
          CASE WHEN pick(id, 7, 10) > 0 THEN
            [{'item': 'item-' || skewed(id, 20 + n, 700), 'uses': skewed(id, 30 + n, 40)::INT}
              FOR n IN range(pick(id, 8, 4))] END AS inventory,
          MAP {'mode': 'mode-' || skewed(id, 40, 8), 'build': 'b' || pick(id, 41, 90)} AS settings
          """);

  /** With {@code id}, 500 columns. */
  static final Design WIDE =
      new Design(
          "wide",
          List.of("batch", "tested_at"),
          "pick(id, 1, 100000) AS batch, instant(id, 2) AS tested_at, "
              + IntStream.range(3, 500).mapToObj(Design::probe).collect(joining(", ")));

  private static String probe(int number) {
    String expression =
        switch (number % 5) {
          case 0 -> "unit(id, #)::FLOAT";
          case 1 -> "skewed(id, #, 1000)::INT";
          case 2 -> "round(100 * unit(id, #), 1)";
          case 3 -> "'grade-' || skewed(id, #, 20)";
          default -> "CASE WHEN pick(id, #, 10) = 0 THEN pick(id, # + 500, 1000000) END";
        };
    return (expression + " AS probe_#").replace("#", Integer.toString(number));
  }
}
