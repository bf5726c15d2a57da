package dev.inlay.table;

import static dev.inlay.table.FakeParquet.int32;
import static dev.inlay.table.FakeParquet.int64;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class KeyOrderTest {
  private static void assertOrder(KeyOrder order, byte[] one, byte[] other, int expected) {
    assertThat(Integer.signum(order.value(one).compareTo(order.value(other))))
        .isEqualTo(Integer.signum(expected));
  }

  private static byte[] plain(double value) {
    return int64(Double.doubleToRawLongBits(value));
  }

  private static byte[] half(int bits) {
    return Arrays.copyOf(int32(bits), 2);
  }

  private static byte[] signExtended(BigInteger value, int extra) {
    byte[] digits = value.toByteArray();
    byte[] bytes = new byte[digits.length + extra];
    Arrays.fill(bytes, (byte) (value.signum() < 0 ? -1 : 0));
    System.arraycopy(digits, 0, bytes, extra, digits.length);
    return bytes;
  }

  @Property(seed = "1")
  void integersKeepTheirOrderAcrossWidths(@ForAll long a, @ForAll long b, @ForAll int c) {
    assertOrder(KeyOrder.SIGNED, int64(a), int64(b), Long.compare(a, b));
    assertOrder(KeyOrder.SIGNED, int32(c), int64(b), Long.compare(c, b));
    assertOrder(KeyOrder.UNSIGNED_64, int64(a), int64(b), Long.compareUnsigned(a, b));
    assertOrder(
        KeyOrder.UNSIGNED_32,
        int32((int) a),
        int32((int) b),
        Integer.compareUnsigned((int) a, (int) b));
  }

  @Property(seed = "1")
  void floatsKeepTheirOrderAcrossWidths(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    double a = Double.longBitsToDouble(random.nextLong());
    float b = Float.intBitsToFloat(random.nextInt());
    assertThat(KeyOrder.DOUBLE.value(plain(a)) == null).isEqualTo(Double.isNaN(a));
    assertThat(KeyOrder.FLOAT.value(int32(Float.floatToRawIntBits(b))))
        .isEqualTo(KeyOrder.DOUBLE.value(plain(b)));
    if (!Double.isNaN(a) && !Float.isNaN(b)) {
      assertOrder(KeyOrder.DOUBLE, plain(a), plain(b), Double.compare(a, b));
      assertOrder(KeyOrder.DOUBLE, plain(a), plain(Math.nextUp(a)), -1);
    }
  }

  @Test
  void zerosAreEqualAndEveryNaNLiesAboveInfinity() {
    assertOrder(KeyOrder.DOUBLE, plain(-0.0), plain(0.0), 0);
    assertOrder(KeyOrder.DOUBLE, plain(-Double.MIN_VALUE), plain(-0.0), -1);
    assertThat(KeyOrder.DOUBLE.number(Double.doubleToLongBits(Double.POSITIVE_INFINITY)))
        .isLessThan(KeyOrder.NAN);
    for (KeyOrder order : List.of(KeyOrder.FLOAT_16, KeyOrder.FLOAT, KeyOrder.DOUBLE)) {
      assertThat(order.number(-1)).isEqualTo(KeyOrder.NAN);
    }
  }

  @Test
  void everyHalfFloatIsInOrder() {
    for (int bits = 0; bits < 0x7C00; bits++) {
      assertOrder(KeyOrder.FLOAT_16, half(bits), half(bits + 1), -1);
      assertOrder(KeyOrder.FLOAT_16, half(bits | 0x8000), half((bits + 1) | 0x8000), 1);
    }
    assertThat(KeyOrder.FLOAT_16.value(half(0xC100))).isEqualTo(KeyOrder.DOUBLE.value(plain(-2.5)));
    assertThat(KeyOrder.FLOAT_16.value(half(0x7C01))).isNull();
  }

  @Property(seed = "1")
  void decimalsCompareByValueAtAnyWidth(@ForAll long seed) {
    Random random = new Random(seed);
    BigInteger a =
        new BigInteger(random.nextInt(130), random)
            .multiply(BigInteger.valueOf(random.nextInt(3) - 1));
    BigInteger b =
        random.nextBoolean()
            ? a.add(BigInteger.valueOf(random.nextInt(3) - 1))
            : BigInteger.valueOf(random.nextInt());
    byte[] one = signExtended(a, random.nextInt(9));
    assertOrder(KeyOrder.LONG_DECIMAL, one, signExtended(b, random.nextInt(9)), a.compareTo(b));
    if (a.bitLength() < Long.SIZE) {
      assertThat(KeyOrder.SHORT_DECIMAL.value(one)).isEqualTo(Value.of(a.longValueExact()));
    }
  }

  @Test
  void textFollowsCodePointsNotUtf16() {
    List<String> ascending = List.of("", "z", "z\0", "é", "\uD7FF", "\uFFFD", "😀", "\uDBFF\uDFFF");
    assertThat(
            ascending.stream()
                .map(text -> KeyOrder.BYTES.value(text.getBytes(StandardCharsets.UTF_8)))
                .toList())
        .isSorted()
        .doesNotHaveDuplicates();
    assertThat(KeyOrder.NONE.value(new byte[12])).isNull();
  }
}
