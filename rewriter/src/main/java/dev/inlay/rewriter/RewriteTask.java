package dev.inlay.rewriter;

import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.Transaction;
import dev.inlay.zorder.Layout;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;

/**
 * One group of files to rewrite.
 *
 * @param inputs files that can be merged exactly, in the order that the layout's ordinals follow
 * @param outputs names the file for each of the layout's; asked only for those that get rows, and
 *     gives another name each time it is asked
 * @param verifyAll whether to compare every value afterwards, rather than a sample
 * @param progress told of each row twice, when routed and when written; may throw to cancel
 */
public record RewriteTask(
    List<DataFile> inputs,
    List<Column> keys,
    Layout layout,
    IntFunction<Transaction.NewFile> outputs,
    boolean verifyAll,
    LongConsumer progress) {}
