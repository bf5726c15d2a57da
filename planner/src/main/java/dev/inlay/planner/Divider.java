package dev.inlay.planner;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.InlayException;
import dev.inlay.table.ParquetSchema;
import dev.inlay.table.partition.NewPartition;
import dev.inlay.table.partition.PartitionField;
import dev.inlay.table.partition.PartitionTarget;
import dev.inlay.zorder.KeySample;
import dev.inlay.zorder.Layout;
import dev.inlay.zorder.Parts;
import dev.inlay.zorder.Shape;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Plans the move of files to new partitions. No sample can tell which partitions there are, so this
 * reads the columns concerned whole.
 */
record Divider(
    List<PartitionField> fields,
    PartitionTarget target,
    Goal goal,
    Sizing sizing,
    Forecaster forecaster,
    Samples samples,
    Partitions partitions) {
  List<Move> moves(
      List<FileFacts> files, Usage usage, long maxBytes, Repartition.KeyScanner scanner) {
    IdentityHashMap<List<FileFacts>, Census> counted = new IdentityHashMap<>();
    List<List<FileFacts>> groups = groups(files, Math.min(maxBytes, sizing.limits().groupBytes()));
    List<NewPartition> found = new ArrayList<>();
    for (List<FileFacts> inputs : groups) {
      Census census = new Census(fields);
      DataFile first = inputs.get(0).file();
      ParquetSchema written = first.projection(forecaster.table().footer(first)).schema();
      checkStored(first, written);
      inputs.forEach(input -> target.checkMovable(input.file(), written));
      scanner.scan(inputs.stream().map(FileFacts::file).toList(), census.columns(), census);
      IntStream.range(0, census.partitions()).mapToObj(census::partition).forEach(found::add);
      counted.put(inputs, census);
    }
    if (!found.isEmpty()) {
      target.check(found);
    }
    return groups.stream()
        .map(inputs -> move(inputs, requireNonNull(counted.get(inputs)), usage))
        .toList();
  }

  /** Files that merge exactly, old partitions kept together, in runs of at most a size. */
  private List<List<FileFacts>> groups(List<FileFacts> files, long maxBytes) {
    List<List<FileFacts>> groups = new ArrayList<>();
    List<String> lastFamily = List.of();
    long bytes = 0;
    for (FileFacts file :
        files.stream()
            .filter(file -> file.box().rows() > 0)
            .sorted(
                Comparator.comparing(FileFacts::signature)
                    .thenComparing(file -> file.file().partition()))
            .toList()) {
      List<String> family =
          List.of(file.signature(), target.nests() ? file.file().partition() : "");
      bytes += file.file().bytes();
      if (!family.equals(lastFamily) || bytes > maxBytes) {
        groups.add(new ArrayList<>());
        bytes = file.file().bytes();
      }
      groups.get(groups.size() - 1).add(file);
      lastFamily = family;
    }
    return groups;
  }

  /**
   * A key that cannot be read counts as null, which would put its rows where no query looks for
   * them.
   */
  private void checkStored(DataFile file, ParquetSchema schema) {
    for (PartitionField field : fields) {
      ParquetSchema.Leaf leaf = schema.find(field.column());
      if (leaf == null
          ? field.column().fieldId() != Column.BY_NAME
          : leaf.maxRepetition() > 0 || !leaf.type().name().equals(field.column().type().name())) {
        throw InlayException.refused(
            "Cannot partition by "
                + field
                + ": "
                + file.path()
                + " does not store that column as "
                + field.column().type().name()
                + ". Give it one type in all files first.");
      }
    }
  }

  private Move move(List<FileFacts> inputs, Census census, Usage usage) {
    long rows = FileFacts.rows(inputs);
    long bytes = FileFacts.dataBytes(inputs);
    long weight = FileFacts.weight(inputs);
    Scatter scatter =
        new Scatter(
            census,
            IntStream.range(0, census.partitions())
                .mapToObj(
                    part -> {
                      double share = (double) census.rows(part) / rows;
                      return sizing.shape(
                          census.rows(part), Math.round(share * weight), Math.round(share * bytes));
                    })
                .toList());
    Group group = new Group(inputs, goal, sizing, usage, scatter);
    List<FileFacts.RowGroupFacts> rowGroups = FileFacts.rowGroups(inputs);
    KeySample sample =
        samples.join(rowGroups, samples.readAll(rowGroups, Forecaster.sampleSize(group.shape())));
    Parts parts = scatter.parts(sample, forecaster.columns());
    Layout layout =
        group.layout(
            forecaster.ofKeys(sample, goal.keys()),
            new Parts(
                parts.shapes().stream()
                    .map(shape -> new Shape(shape.files(), shape.rowGroupsPerFile(), 1))
                    .toList(),
                parts.ofSampled()));
    int[] numbers =
        scatter.partitionOfFiles().stream()
            .mapToInt(
                partition -> partitions.add(target.nests() ? group.partition() : null, partition))
            .toArray();
    return new Move(
        group,
        forecaster.boxes(sample, layout, (double) rows / sample.size(), file -> numbers[file]));
  }
}
