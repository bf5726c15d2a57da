package dev.inlay.cli.endtoend;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/** Reads footers as they are stored, without Inlay's code. */
final class Footers {
  private Footers() {}

  static FileMetaData read(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int length = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
    return Util.readFileMetaData(
        new ByteArrayInputStream(bytes, bytes.length - 8 - length, length));
  }

  static List<ColumnChunk> chunks(FileMetaData footer) {
    return footer.getRow_groups().stream().flatMap(group -> group.getColumns().stream()).toList();
  }

  static String column(ColumnChunk chunk) {
    return String.join(".", chunk.getMeta_data().getPath_in_schema());
  }

  /** The columns outside lists and maps whose type has an order in the Parquet specification. */
  static List<String> orderableColumns(FileMetaData footer) {
    Iterator<SchemaElement> elements = footer.getSchema().iterator();
    return orderableBelow(elements.next(), "", elements);
  }

  private static List<String> orderableBelow(
      SchemaElement group, String prefix, Iterator<SchemaElement> elements) {
    List<String> names = new ArrayList<>();
    for (int child = 0; child < group.getNum_children(); child++) {
      SchemaElement element = elements.next();
      String name = prefix + element.getName();
      List<String> below = orderableBelow(element, name + ".", elements);
      if (element.getRepetition_type() != FieldRepetitionType.REPEATED) {
        names.addAll(hasOrder(element) ? List.of(name) : below);
      }
    }
    return names;
  }

  private static boolean hasOrder(SchemaElement element) {
    LogicalType logical = element.getLogicalType();
    return element.isSetType()
        && element.getType() != Type.INT96
        && element.getConverted_type() != ConvertedType.INTERVAL
        && (logical == null
            || (logical.isSet()
                && !logical.isSetGEOMETRY()
                && !logical.isSetGEOGRAPHY()
                && !logical.isSetUNKNOWN()));
  }
}
