package dev.inlay.cli.job;

import dev.inlay.planner.Keys;
import dev.inlay.planner.Repartition;
import dev.inlay.table.InlayException;
import dev.inlay.table.Output;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Table;
import dev.inlay.table.partition.PartitionSpecs;
import dev.inlay.table.partition.PartitionTarget;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The partitioning that a run is to apply.
 *
 * @param fields empty to have it chosen
 */
public record PartitionRequest(List<PartitionSpecs.Named> fields) {
  public static PartitionRequest parse(String text) {
    return new PartitionRequest(
        text.strip().equalsIgnoreCase("auto") ? List.of() : PartitionSpecs.parse(text));
  }

  List<String> columns() {
    return fields.stream().map(PartitionSpecs.Named::column).toList();
  }

  Repartition bind(Table table, Snapshot snapshot, @Nullable Output output) {
    PartitionTarget target =
        output == null ? table.partitionTarget() : output.partitionTarget(table, snapshot);
    return new Repartition(
        PartitionSpecs.bind(
            fields,
            name -> {
              if (snapshot.partitionColumns().stream().anyMatch(name::equalsIgnoreCase)
                  && snapshot.columns().stream().noneMatch(Keys.named(List.of(name)))) {
                throw InlayException.refused(
                    "The table is partitioned by "
                        + name
                        + " already, and new partitions lie inside the present ones. Leave it out of --partition-by.");
              }
              return Keys.find(name, snapshot);
            },
            target),
        target);
  }
}
