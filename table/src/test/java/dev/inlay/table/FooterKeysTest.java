package dev.inlay.table;

import static dev.inlay.table.FooterKeys.carry;
import static dev.inlay.table.FooterKeys.signature;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FooterKeysTest {
  private static final String ARROW = "ARROW:schema";
  private static final String SPARK = "org.apache.spark.";

  /** Such as "3.5.1 legacyDateTime timeZone=UTC". */
  private static Map<String, String> spark(String keys) {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (String key : keys.split(" ", -1)) {
      String[] pair =
          (Character.isDigit(key.charAt(0)) ? "version=" + key : key + "=").split("=", -1);
      pairs.put(SPARK + pair[0], pair[1]);
    }
    return pairs;
  }

  /** The footer as pyarrow writes it: the schema's metadata, and the schema. */
  private static Map<String, String> arrow(String sample) {
    Map<String, String> pairs =
        new LinkedHashMap<>(embedded(Map.of(ARROW, ArrowSamples.get(sample))));
    pairs.put(ARROW, ArrowSamples.get(sample));
    return pairs;
  }

  private static Map<String, String> embedded(Map<String, String> pairs) {
    return ArrowSchema.parse(pairs.get(ARROW)).metadata();
  }

  @ParameterizedTest
  @CsvSource({
    "3.1.0, 4.1.2, true",
    "3.5.1 timeZone=UTC, 3.5.1 timeZone=CET, true",
    "2.4.8, 3.1.0 legacyDateTime legacyINT96, true",
    "3.0.1, 3.1.2 legacyINT96, true",
    "2.4.8, 3.0.0, false",
    "3.0.3, 3.1.0, false",
    "3.5.1, 3.5.1 legacyDateTime, false",
    "3.5.1 legacyINT96, 3.5.1 legacyDateTime, false",
    "3.5.1 legacyINT96 timeZone=UTC, 3.5.1 legacyINT96 timeZone=CET, false",
    "3.5.1, other, false"
  })
  void sparkFilesMergeWhenTheyRebaseAlike(String one, String other, boolean merge) {
    assertThat(signature(spark(one)).equals(signature(spark(other)))).isEqualTo(merge);
    if (merge) {
      assertThat(signature(carry(List.of(spark(one), spark(other)))))
          .isEqualTo(signature(spark(one)));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        SPARK + "sql.parquet.row.metadata",
        "parquet.avro.schema",
        "writer.time.zone",
        ARROW,
        "pandas",
        "geo"
      })
  void aDifferentMeaningKeepsFilesApart(String key) {
    assertThat(
            List.of(signature(Map.of(key, "a")), signature(Map.of(key, "b")), signature(Map.of())))
        .doesNotHaveDuplicates();
    assertThat(carry(List.of(Map.of(key, "a")))).isEqualTo(Map.of(key, "a"));
    assertThat(carry(List.of(Map.of(key, "a"), Map.of(key, "b")))).isEmpty();
  }

  @Test
  void unknownKeysStayWhereAllAgreeUnlessTheyDescribeOneFile() {
    Map<String, String> one =
        Map.of(
            "team",
            "x",
            "job",
            "1",
            "only",
            "",
            "num_rows",
            "5",
            "my.rowCount",
            "5",
            "sorted_by",
            "a");
    Map<String, String> other =
        Map.of("team", "x", "job", "2", "num_rows", "5", "my.rowCount", "5", "sorted_by", "a");
    assertThat(signature(one)).isEqualTo(signature(other));
    assertThat(carry(List.of(one, other))).isEqualTo(Map.of("team", "x"));
  }

  @ParameterizedTest
  @CsvSource({
    "pandas-short, pandas-long, true",
    "categories-few, categories-many, true",
    "geo-point, geo-line, true",
    "zone-utc, zone-oslo, false",
    "pandas-short, zone-utc, false",
    "categories-few, categories-ordered, false"
  })
  void arrowFilesMergeWhenTheirFieldsAreEqual(String one, String other, boolean merge) {
    assertThat(signature(arrow(one)).equals(signature(arrow(other)))).isEqualTo(merge);
    assertThat(
            ArrowSchema.parse(ArrowSamples.get(one))
                .fields()
                .equals(ArrowSchema.parse(ArrowSamples.get(other)).fields()))
        .isEqualTo(merge);
    if (merge) {
      Map<String, String> carried = carry(List.of(arrow(one), arrow(other)));
      assertThat(signature(carried)).isEqualTo(signature(arrow(one)));
      assertThat(carry(List.of(carried))).isEqualTo(carried);
    }
  }

  @Test
  void aRangeIndexGoesFromBothCopies() {
    Map<String, String> carried = carry(List.of(arrow("pandas-long")));
    assertThat(carried.get("pandas"))
        .contains("\"index_columns\":[]", "\"name\":\"a\"")
        .doesNotContain("123456");
    assertThat(embedded(carried)).isEqualTo(Map.of("pandas", carried.get("pandas")));
  }

  @Test
  void anIndexThatIsAColumnStays() {
    Map<String, String> pairs =
        Map.of("pandas", "{\"index_columns\":[\"id\"],\"attributes\":{\"x\":NaN}}");
    assertThat(carry(List.of(pairs))).isEqualTo(pairs);
  }

  @Test
  void geometryKeepsItsReferenceSystemButNotItsExtent() {
    Map<String, String> mixed = carry(List.of(arrow("geo-point"), arrow("geo-line")));
    assertThat(mixed.get("geo"))
        .contains("\"geometry_types\":[]", "\"crs\":null", "WKB")
        .doesNotContain("bbox");
    assertThat(embedded(mixed).get("geo")).isEqualTo(mixed.get("geo"));
    assertThat(carry(List.of(arrow("geo-point"))).get("geo")).contains("[\"Point\"]");
    String geo = mixed.get("geo");
    assertThat(signature(Map.of("geo", geo.replace("null", "\"EPSG:3857\""))))
        .isNotEqualTo(signature(Map.of("geo", geo)));
  }

  @Test
  void onlyOrderedCategoricalsAreNamed() {
    assertThat(FooterKeys.orderedCategoricals(arrow("categories-ordered"))).containsExactly("c");
    assertThat(FooterKeys.orderedCategoricals(arrow("categories-few"))).isEmpty();
  }

  @Property(seed = "1", tries = 2000)
  void aDamagedArrowSchemaBreaksNothing(@ForAll @IntRange(max = 9999) int at, @ForAll byte value) {
    byte[] bytes = Base64.getDecoder().decode(ArrowSamples.get("categories-few"));
    bytes[at % bytes.length] = value;
    Map<String, String> pairs = Map.of(ARROW, Base64.getEncoder().encodeToString(bytes));
    assertThat(signature(pairs)).isNotEmpty();
    assertThat(carry(List.of(pairs))).containsKey(ARROW);
  }
}
