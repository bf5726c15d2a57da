package dev.inlay.table.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.table.Value;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.UUIDUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BoundFormatTest {
  private static final List<String> PIECES =
      List.of(
          "61",
          "7f",
          "c3a9",
          "ed9fbf",
          "efbfbf",
          "f09f9880",
          "f48fbfbf",
          "ff",
          "c3",
          "eda080",
          "00");

  @Property(tries = 3000, seed = "1")
  void textBoundsHoldAndAreValidUtf8(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    byte[] value =
        HexFormat.of()
            .parseHex(
                random
                    .ints(random.nextInt(6), 0, PIECES.size())
                    .mapToObj(PIECES::get)
                    .collect(Collectors.joining()));
    int length = 1 + random.nextInt(5);
    BoundFormat.Ends ends =
        BoundFormat.keep(
            Types.StringType.get(), ByteBuffer.wrap(value), ByteBuffer.wrap(value), length);
    assertThat(Value.of(ByteBuffers.toByteArray(ends.lower())))
        .isLessThanOrEqualTo(Value.of(value));
    assertThat(UTF_8.newDecoder().decode(ends.lower()).codePoints().count())
        .isLessThanOrEqualTo(length);
    if (ends.upper() != null) {
      assertThat(Value.of(ByteBuffers.toByteArray(ends.upper())))
          .isGreaterThanOrEqualTo(Value.of(value));
      assertThat(UTF_8.newDecoder().decode(ends.upper()).codePoints().count())
          .isLessThanOrEqualTo(length);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "61f09f988061,61f09f9881",
    "61ed9fbf61,61ee8080",
    "61f48fbfbf61,62",
    "f48fbfbff48fbfbf61,",
    "61f09f,62",
    "6162,6162"
  })
  void raisesTheLastCharacterThatCanRise(String max, String expected) {
    ByteBuffer value = ByteBuffer.wrap(HexFormat.of().parseHex(max));
    assertThat(BoundFormat.keep(Types.StringType.get(), value, value, 2).upper())
        .isEqualTo(expected == null ? null : ByteBuffer.wrap(HexFormat.of().parseHex(expected)));
  }

  @Property(tries = 3000, seed = "2")
  void uuidBoundsHoldInIcebergsOrderAndInParquets(@ForAll long seed) {
    Random random = new Random(seed);
    long[] halves = {0, 1, 2, 9, Long.MAX_VALUE, Long.MIN_VALUE, -9, -2, -1};
    Comparator<UUID> unsigned = Comparator.comparing(uuid -> Value.of(UUIDUtil.convert(uuid)));
    List<UUID> values =
        Stream.generate(() -> new UUID(halves[random.nextInt(9)], halves[random.nextInt(9)]))
            .limit(3)
            .sorted(unsigned)
            .toList();
    BoundFormat.Ends ends = keep(values.get(0), values.get(2));
    if (ends.lower() != null) {
      for (Comparator<UUID> order :
          List.of(unsigned, Comparators.<UUID>forType(Types.UUIDType.get()))) {
        assertThat(values)
            .allMatch(
                value ->
                    order.compare(UUIDUtil.convert(ends.lower().duplicate()), value) <= 0
                        && order.compare(value, UUIDUtil.convert(ends.upper().duplicate())) <= 0);
      }
    }
  }

  @Test
  void uuidsOnOneSideOfTheSignKeepBounds() {
    assertThat(keep(new UUID(-900, -5), new UUID(-700, -5)).upper()).isNotNull();
    assertThat(keep(new UUID(700, -5), new UUID(-700, -5)).upper()).isNull();
  }

  private static BoundFormat.Ends keep(UUID min, UUID max) {
    return BoundFormat.keep(
        Types.UUIDType.get(),
        UUIDUtil.convertToByteBuffer(min),
        UUIDUtil.convertToByteBuffer(max),
        16);
  }
}
