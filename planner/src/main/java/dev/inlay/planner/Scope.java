package dev.inlay.planner;

import dev.inlay.table.DataFile;
import java.util.function.Predicate;

/**
 * What one run may rewrite.
 *
 * @param full whether to rewrite even what is well laid out
 * @param maxBytes the most that the replaced files may take together
 */
public record Scope(Predicate<DataFile> includes, boolean full, long maxBytes) {
  public static final long NO_BUDGET = Long.MAX_VALUE;
}
