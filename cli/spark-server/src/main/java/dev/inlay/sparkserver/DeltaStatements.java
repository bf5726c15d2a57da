package dev.inlay.sparkserver;

import io.delta.tables.DeltaTable;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;

/** Two statements for what Delta offers only through its API. Any other is SQL. */
final class DeltaStatements {
  private DeltaStatements() {}

  static Dataset<Row> run(SparkSession spark, String statement)
      throws StreamingQueryException, TimeoutException {
    String[] words = statement.split(" ");
    return switch (words[0]) {
      case "STREAM" -> spark.sql("SELECT " + stream(spark, words[1], words[2]));
      case "GENERATED" -> createWithGeneratedColumns(spark, words[1]);
      default -> spark.sql(statement);
    };
  }

  /** Counts the rows that a stream delivers since its last call. */
  private static long stream(SparkSession spark, String table, String progress)
      throws StreamingQueryException, TimeoutException {
    AtomicLong rows = new AtomicLong();
    spark
        .readStream()
        .format("delta")
        .load(table)
        .writeStream()
        .option("checkpointLocation", progress)
        .trigger(Trigger.AvailableNow())
        .foreachBatch(
            (VoidFunction2<Dataset<Row>, Long>) (batch, number) -> rows.addAndGet(batch.count()))
        .start()
        .awaitTermination();
    return rows.get();
  }

  private static Dataset<Row> createWithGeneratedColumns(SparkSession spark, String table) {
    DeltaTable.create(spark)
        .location(table)
        .property("delta.columnMapping.mode", "id")
        .addColumn("id", "BIGINT", false)
        .addColumn(
            DeltaTable.columnBuilder(spark, "twice")
                .dataType("BIGINT")
                .generatedAlwaysAs("id * 2")
                .build())
        .addColumn(
            DeltaTable.columnBuilder(spark, "serial")
                .dataType("BIGINT")
                .generatedAlwaysAsIdentity()
                .build())
        .addColumn("s", "STRUCT<a: INT, b: STRING>")
        .addColumn("local", "TIMESTAMP_NTZ")
        .addColumn("v", "VARIANT")
        .addColumn("day", "DATE")
        .execute();
    return spark.emptyDataFrame();
  }
}
