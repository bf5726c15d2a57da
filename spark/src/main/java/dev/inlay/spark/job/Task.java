package dev.inlay.spark.job;

import dev.inlay.rewriter.Division;
import dev.inlay.rewriter.PartRewriter;
import dev.inlay.rewriter.Split;
import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.RowWindow;
import dev.inlay.table.WrittenFile;
import dev.inlay.zorder.KeyRows;
import java.util.List;
import java.util.Map;

/** Work that needs no shuffle. The records here are all that goes to a task and comes back. */
interface Task {
  /** The heap that it may use. */
  long memoryBytes();

  Object run(PartRewriter rewriter, ExecutorFiles files);

  /** Its result is an array of {@link KeyRows}, one for each window. */
  record Sample(
      long memoryBytes, Map<String, Place> inputs, List<RowWindow> windows, List<Column> keys)
      implements Task {
    @Override
    public Object run(PartRewriter rewriter, ExecutorFiles files) {
      return windows.stream()
          .map(window -> rewriter.sample(files.source(inputs), window, keys))
          .toArray(KeyRows[]::new);
    }
  }

  /** Its result is a sum of the rows' digests. */
  record DigestInputs(long memoryBytes, Map<String, Place> inputs, List<DataFile> files)
      implements Task {
    @Override
    public Object run(PartRewriter rewriter, ExecutorFiles storage) {
      return files.stream().mapToLong(file -> rewriter.digest(storage.source(inputs), file)).sum();
    }
  }

  /** What all tasks of a shuffle share. With {@code verify}, they digest the files they write. */
  record Rewrite(long memoryBytes, long id, Division division, boolean verify) {}

  record Route(Map<String, Place> inputs, List<Split> splits) {}

  /** What one attempt at a part wrote. */
  record Written(List<File> files, long tally, long digest) {}

  /** A {@link WrittenFile} without what the driver knows already. */
  record File(
      int number,
      int ticket,
      long bytes,
      long rows,
      List<Long> rowGroupOffsets,
      List<WrittenFile.ColumnSummary> columns) {}
}
