package dev.inlay.rewriter;

import dev.inlay.rewriter.write.FileFormat;
import dev.inlay.table.DataFile;
import dev.inlay.table.Parallel;
import dev.inlay.table.ParquetFooter;
import dev.inlay.table.Table;
import java.util.List;

/** What the footers of a group's inputs say: the row groups to read, and how to write them anew. */
record Survey(List<Split.Unit> units, FileFormat format) {
  static Survey of(Table table, List<DataFile> inputs, int threads) {
    GroupFormat learner = new GroupFormat(inputs.get(0), table.footer(inputs.get(0)));
    List<Split.Unit> units =
        Parallel.map(
                inputs,
                threads,
                file -> {
                  ParquetFooter footer = table.footer(file);
                  learner.add(file, footer);
                  return Split.units(file, footer);
                })
            .stream()
            .flatMap(List::stream)
            .toList();
    return new Survey(units, learner.build(table.writeSettings()));
  }
}
