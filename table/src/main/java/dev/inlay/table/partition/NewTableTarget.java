package dev.inlay.table.partition;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.InlayException;
import dev.inlay.table.Snapshot;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A new table. Its files keep every column, but a plain folder's readers prefer what a folder's
 * name says, and guess its type.
 *
 * @param nests whether the copy keeps the source's folders
 */
public record NewTableTarget(Snapshot source, boolean iceberg, boolean nests)
    implements PartitionTarget {

  private static final Pattern NULL_LIKE = Pattern.compile("(?i)\\s*|null|" + NewPartition.NULL);
  private static final Pattern NOT_TEXT =
      Pattern.compile(
          "(?iU)\\s*[+-]?(\\.?\\d[\\d\\s.:/_+\\-etzdf]*|0[xb][\\p{XDigit}_]+|nan|inf|infinity|epoch)\\s*");

  /** Outside these years, readers disagree on the calendar or on how a date is written. */
  private static final long FIRST_DAY = LocalDate.of(1583, 1, 1).toEpochDay();

  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

  @Override
  public @Nullable String objection(PartitionField field) {
    boolean identity = field.kind() == PartitionField.Kind.IDENTITY;
    if (!nests
        && field.column().fieldId() == Column.BY_NAME
        && source.partitionColumns().contains(field.column().name())) {
      return "the source's files do not store that column, so copy the table first and then partition the copy";
    } else if (Stream.concat(
            source.partitionColumns().stream().filter(name -> nests),
            source.columns().stream().filter(column -> !identity).map(Column::name))
        .anyMatch(field.name()::equalsIgnoreCase)) {
      return "the table has a column or a partition named " + field.name() + " already";
    } else if (!iceberg && (field.name().startsWith("_") || field.name().startsWith("."))) {
      return "pyarrow and Hive skip folders whose names start with _ or a dot, so it needs --output-format iceberg";
    } else if (!iceberg && field.kind() == PartitionField.Kind.BUCKET) {
      return "no reader of a plain folder skips by buckets, so they need --output-format iceberg";
    } else if (!iceberg
        && identity
        && !field.column().type().name().matches("string|date|u?int32|int64")) {
      return "a folder's name cannot tell readers the type "
          + field.column().type().name()
          + ", so it needs --output-format iceberg";
    }
    return null;
  }

  @Override
  public Predicate<DataFile> holds(List<PartitionField> fields) {
    return file -> false;
  }

  @Override
  public void check(List<NewPartition> partitions) {
    List<PartitionField> fields = partitions.get(0).fields();
    for (int at = 0; at < fields.size(); at++) {
      List<Object> values = new ArrayList<>();
      for (NewPartition partition : partitions) {
        if (partition.folder(at).getBytes(UTF_8).length > MAX_NAME_BYTES) {
          throw refused(fields.get(at), "a value is too long for a folder's name. Use truncate");
        }
        Object value = partition.values().get(at);
        if (value != null) {
          values.add(value);
        }
      }
      if (!iceberg && (values.isEmpty() || values.contains(""))) {
        throw refused(
            fields.get(at),
            (values.isEmpty()
                    ? "it is null in every row, so readers could not tell its type"
                    : "readers would take the folder of an empty string for another value, or fail on it")
                + ". Add --output-format iceberg, or choose another column");
      } else if (!iceberg && fields.get(at).kind() == PartitionField.Kind.IDENTITY) {
        checkReadBack(fields.get(at), values);
      }
    }
  }

  private static void checkReadBack(PartitionField field, List<Object> values) {
    String type = field.column().type().name();
    boolean allRetyped =
        type.equals("string")
            && values.stream().allMatch(value -> NOT_TEXT.matcher(value.toString()).matches());
    for (Object value : values) {
      if (allRetyped
          || NULL_LIKE.matcher(value.toString()).matches()
          || (type.equals("date") && ((Integer) value < FIRST_DAY || (Integer) value > LAST_DAY))) {
        throw refused(
            field,
            "readers would take the folder of '"
                + field.text(value)
                + "' for another value. Add --output-format iceberg, or make the column a key");
      }
    }
  }

  private static InlayException refused(PartitionField field, String reason) {
    return InlayException.refused("Cannot partition by " + field + ": " + reason + ".");
  }
}
