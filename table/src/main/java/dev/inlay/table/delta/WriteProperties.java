package dev.inlay.table.delta;

import dev.inlay.table.WriteSettings;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.parquet.format.CompressionCodec;

/** Reads {@link WriteSettings} from a table's properties. */
final class WriteProperties {
  private static final Pattern SIZE = Pattern.compile("(?i)([1-9]\\d*) *([kmgt]?)b?");

  private WriteProperties() {}

  static WriteSettings of(Version version) {
    return new WriteSettings(
        version.property(
            "delta.targetFileSize",
            WriteProperties::bytes,
            WriteSettings.DEFAULT.targetFileBytes()),
        null,
        version
            .property(
                "delta.parquet.compression.codec",
                WriteProperties::codec,
                Optional.<CompressionCodec>empty())
            .orElse(null),
        null,
        Set.of(),
        // The protocol promises no encoding, and Spark before 3.3 fails on these.
        false);
  }

  /** Spark's units are binary. */
  private static long bytes(String text) {
    Matcher size = SIZE.matcher(text);
    if (!size.matches()) {
      throw new IllegalArgumentException();
    }
    int power = " kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT));
    return Math.multiplyExact(Long.parseLong(size.group(1)), 1L << (10 * power));
  }

  private static Optional<CompressionCodec> codec(String name) {
    String upper = name.toUpperCase(Locale.ROOT);
    return Optional.of(
        upper.equals("NONE") ? CompressionCodec.UNCOMPRESSED : CompressionCodec.valueOf(upper));
  }
}
