package dev.inlay.planner;

import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.partition.PartitionField;
import dev.inlay.table.partition.PartitionSpecs;
import dev.inlay.table.partition.PartitionTarget;
import dev.inlay.zorder.Routing;
import java.util.List;

/**
 * The wish to partition anew.
 *
 * @param fields empty to have them chosen
 */
public record Repartition(List<PartitionField> fields, PartitionTarget target) {
  /** Shows a routing the keys of every row of some files. */
  public interface KeyScanner {
    void scan(List<DataFile> files, List<Column> keys, Routing routing);
  }

  /** Whether a field may be chosen. */
  boolean allows(PartitionField field) {
    return fields.isEmpty() && PartitionSpecs.objection(field, target) == null;
  }
}
