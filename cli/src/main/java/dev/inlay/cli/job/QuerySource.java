package dev.inlay.cli.job;

import dev.inlay.stats.workload.QueryLog;
import dev.inlay.stats.workload.Target;
import dev.inlay.stats.workload.Workload;
import dev.inlay.table.Table;
import dev.inlay.table.TableStatistics;
import java.time.Clock;

/**
 * The queries that a run lays out for.
 *
 * @param tableName what they call the table; empty to work that out
 */
public record QuerySource(QueryLog log, String tableName) {
  Workload bind(Table table, TableStatistics statistics) {
    return log.bind(
        new Target(table.location(), statistics.columns(), tableName), Clock.systemUTC());
  }
}
