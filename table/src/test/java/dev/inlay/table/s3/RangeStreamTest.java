package dev.inlay.table.s3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.table.ByteRange;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class RangeStreamTest {
  private final byte[] object = new byte[20 << 20];
  private final AtomicLong fetched = new AtomicLong();
  private final AtomicInteger requests = new AtomicInteger();

  private RangeStream open() {
    return new RangeStream(
        (position, target, from, length) -> {
          requests.incrementAndGet();
          fetched.addAndGet(length);
          System.arraycopy(object, (int) position, target, from, length);
        },
        object.length);
  }

  @Test
  void anySeekAndReadGivesTheObjectsBytes() throws IOException {
    Random random = new Random(1);
    random.nextBytes(object);
    try (RangeStream in = open()) {
      in.expect(List.of(new ByteRange(1 << 20, 3 << 20), new ByteRange(2 << 20, 11 << 20)));
      for (int step = 0; step < 2000; step++) {
        int from =
            random.nextInt(40) == 0
                ? random.nextInt(object.length)
                : (int) Math.min(object.length, in.position() + random.nextInt(1000));
        int length = Math.min(random.nextInt(1 << random.nextInt(23)), object.length - from);
        in.seek(from);
        assertThat(Arrays.equals(in.readNBytes(length), 0, length, object, from, from + length))
            .isTrue();
      }
    }
  }

  @Test
  void aFooterTakesOneRequestAndPagesFew() throws IOException {
    try (RangeStream in = open()) {
      in.seek(object.length - 8);
      in.readNBytes(8);
      in.seek(object.length - 20_000);
      in.readNBytes(19_992);
      assertThat(requests).hasValue(1);
      for (int page = 0; page < 100; page++) {
        in.seek(page * 10_000L);
        in.readNBytes(1024);
        in.seek(page * 10_000L + 30);
        in.readNBytes(9970);
      }
    }
    assertThat(requests).hasValueLessThan(12);
    assertThat(fetched).hasValueLessThan(2_500_000);
  }

  @Test
  void expectedColumnsAreFetchedOnceThoughReadInTurn() throws IOException {
    new Random(2).nextBytes(object);
    List<ByteRange> columns =
        List.of(
            new ByteRange(4, 5_000_000),
            new ByteRange(5_000_100, 6_000_000),
            new ByteRange(15_000_000, 99_000_000));
    try (RangeStream in = open()) {
      in.expect(columns);
      for (int page = 0; page < 100; page++) {
        for (ByteRange column : columns) {
          int size = (int) (Math.min(object.length, column.to()) - column.from()) / 100;
          int from = (int) column.from() + page * size;
          in.seek(from);
          assertThat(Arrays.equals(in.readNBytes(size), 0, size, object, from, from + size))
              .isTrue();
        }
      }
    }
    assertThat(requests).hasValue(4);
    assertThat(fetched).hasValue(6_000_000 - 4 + object.length - 15_000_000);
  }
}
