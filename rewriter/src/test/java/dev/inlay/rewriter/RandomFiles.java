package dev.inlay.rewriter;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;

/**
 * Writes files of a random nested schema with parquet-java, each with its own encodings, codec and
 * page size.
 */
final class RandomFiles {
  private static final List<String> TYPES =
      List.of(
          "boolean #",
          "int32 #",
          "int64 #",
          "float #",
          "double #",
          "binary #",
          "int96 #",
          "binary # (STRING)",
          "int32 # (INTEGER(32,false))",
          "int64 # (INTEGER(64,false))",
          "int32 # (DATE)",
          "int64 # (TIMESTAMP(NANOS,true))",
          "int64 # (DECIMAL(18,2))",
          "binary # (DECIMAL(18,2))",
          "binary # (DECIMAL(38,2))",
          "fixed_len_byte_array(3) # (DECIMAL(6,2))",
          "fixed_len_byte_array(8) # (DECIMAL(18,2))",
          "fixed_len_byte_array(16) # (DECIMAL(10,2))",
          "fixed_len_byte_array(16) # (DECIMAL(38,2))",
          "fixed_len_byte_array(16) # (UUID)",
          "fixed_len_byte_array(5) #",
          "fixed_len_byte_array(2) # (FLOAT16)");
  private static final double[] SPECIAL_FLOATS = {
    0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY
  };
  private static final int[] CODE_POINTS = {
    'a', 'z', 0x7F, 0xE9, 0xD7FF, 0xFFFF, 0x1F600, 0x10FFFF
  };
  private static final int[] AWKWARD_SIZES = {1, 7, 8, 9, 31, 32, 33, 500, 20_000};

  private final SplittableRandom random;
  private final MessageType schema;
  private int names;

  RandomFiles(SplittableRandom random) {
    this.random = random;
    schema =
        MessageTypeParser.parseMessageType(
            "message root { required int64 id; optional "
                + primitive()
                + "; optional group s { optional "
                + primitive()
                + "; } "
                + fields(0)
                + " }");
  }

  private String primitive() {
    return pick(TYPES).replace("#", "c" + names++);
  }

  private String fields(int depth) {
    StringBuilder fields = new StringBuilder();
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      String repetition = pick(List.of("required ", "optional ", "optional "));
      fields
          .append(
              switch (depth > 2 ? 0 : random.nextInt(7)) {
                case 1 -> repetition + "group c" + names++ + " { " + fields(depth + 1) + " }";
                case 2 ->
                    repetition
                        + "group c"
                        + names++
                        + " (LIST) { repeated group list { optional group element { "
                        + fields(depth + 1)
                        + " } } }";
                case 3 ->
                    repetition
                        + "group c"
                        + names++
                        + " (MAP) { repeated group key_value { required binary key (STRING); optional "
                        + primitive()
                        + "; } }";
                case 4 -> "repeated " + primitive() + ";";
                default -> repetition + primitive() + ";";
              })
          .append(' ');
    }
    return fields.toString();
  }

  void write(Path file, int rows) throws IOException {
    int pageRows = AWKWARD_SIZES[random.nextInt(AWKWARD_SIZES.length)];
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file))
            .withConf(new PlainParquetConfiguration())
            .withType(schema)
            .withWriterVersion(pick(List.of(WriterVersion.values())))
            .withDictionaryEncoding(random.nextBoolean())
            .withByteStreamSplitEncoding(random.nextBoolean())
            .withDictionaryPageSize(64 << random.nextInt(12))
            .withCompressionCodec(
                pick(
                    List.of(
                        CompressionCodecName.UNCOMPRESSED,
                        CompressionCodecName.SNAPPY,
                        CompressionCodecName.ZSTD,
                        CompressionCodecName.LZ4_RAW,
                        CompressionCodecName.GZIP)))
            .withPageRowCountLimit(Math.max(pageRows, rows / 40))
            .withMinRowCountForPageSizeCheck(1)
            .withRowGroupRowCountLimit(1 + rows / (1 + random.nextInt(3)))
            .withBloomFilterEnabled(random.nextInt(4) == 0)
            .withMaxBloomFilterBytes(1024)
            .withPageWriteChecksumEnabled(random.nextBoolean())
            .build()) {
      long style = random.nextLong();
      for (int row = 0; row < rows; row++) {
        Group record = new SimpleGroup(schema);
        fill(record, schema, style);
        writer.write(record);
      }
    }
  }

  /**
   * The style fixes, for each column of one file, how often it is null and how many values it has.
   */
  private void fill(Group group, GroupType type, long style) {
    for (int index = 0; index < type.getFieldCount(); index++) {
      Type field = type.getType(index);
      SplittableRandom column = new SplittableRandom(style + field.getName().hashCode());
      double nullShare = new double[] {0, 0, 0.1, 0.1, 0.9, 1}[column.nextInt(6)];
      int count =
          field.isRepetition(Type.Repetition.REQUIRED)
              ? 1
              : random.nextDouble() < nullShare
                  ? 0
                  : field.isRepetition(Type.Repetition.REPEATED) ? random.nextInt(4) : 1;
      int distinct = 1 << column.nextInt(16);
      int bits = column.nextBoolean() ? Long.SIZE : 1 + column.nextInt(20);
      for (; count > 0; count--) {
        if (field.isPrimitive()) {
          add(
              group,
              index,
              field.asPrimitiveType(),
              new SplittableRandom(random.nextInt(distinct)),
              bits);
        } else {
          fill(group.addGroup(index), field.asGroupType(), style);
        }
      }
    }
  }

  private static void add(
      Group group, int index, PrimitiveType type, SplittableRandom value, int bits) {
    long number = value.nextLong() >> (Long.SIZE - bits);
    double real =
        bits % 2 == 1 && value.nextInt(20) == 0
            ? SPECIAL_FLOATS[value.nextInt(SPECIAL_FLOATS.length)]
            : number / 8.0;
    switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> group.add(index, value.nextBoolean());
      case INT32 -> group.add(index, (int) number);
      case INT64 -> group.add(index, number);
      case FLOAT -> group.add(index, (float) real);
      case DOUBLE -> group.add(index, real);
      default -> group.add(index, Binary.fromConstantByteArray(bytes(type, value, number)));
    }
  }

  private static byte[] bytes(PrimitiveType type, SplittableRandom value, long number) {
    int width =
        type.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.INT96
            ? 12
            : type.getTypeLength();
    if (type.getLogicalTypeAnnotation()
        instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal) {
      byte[] digits =
          BigInteger.valueOf(number)
              .pow(3)
              .remainder(BigInteger.TEN.pow(decimal.getPrecision()))
              .toByteArray();
      byte[] padded = new byte[Math.max(width, digits.length)];
      Arrays.fill(padded, (byte) (digits[0] >> 7));
      System.arraycopy(digits, 0, padded, padded.length - digits.length, digits.length);
      return padded;
    } else if (LogicalTypeAnnotation.stringType().equals(type.getLogicalTypeAnnotation())) {
      StringBuilder text =
          new StringBuilder(value.nextBoolean() ? "https://shop.example.com/" : "");
      value
          .ints(value.nextInt(50) == 0 ? 600 : value.nextInt(6), 0, CODE_POINTS.length)
          .forEach(at -> text.appendCodePoint(CODE_POINTS[at]));
      return text.toString().getBytes(StandardCharsets.UTF_8);
    }
    byte[] bytes = new byte[width > 0 ? width : value.nextInt(20)];
    value.nextBytes(bytes);
    return bytes;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
