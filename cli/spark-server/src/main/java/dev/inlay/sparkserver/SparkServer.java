package dev.inlay.sparkserver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static scala.jdk.javaapi.CollectionConverters.asJava;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;

/** Answers each line of input, an SQL statement as a JSON string, with a line of JSON. */
public final class SparkServer {
  private static final ObjectMapper JSON = new ObjectMapper();

  private SparkServer() {}

  public static void main(String[] arguments) throws IOException {
    PrintStream answers = new PrintStream(System.out, true, UTF_8);
    System.setOut(System.err);
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    try (SparkSession spark = SparkSession.builder().getOrCreate()) {
      spark.sparkContext().setLogLevel("WARN");
      for (String line = requests.readLine(); line != null; line = requests.readLine()) {
        try {
          answers.println(answer(DeltaStatements.run(spark, JSON.readTree(line).asText())));
        } catch (Exception e) {
          e.printStackTrace();
          answers.println(JSON.createObjectNode().put("error", e.toString()));
        }
      }
    }
  }

  /** The rows as text, and the metrics of the plan's first scan. */
  private static ObjectNode answer(Dataset<Row> result) {
    ObjectNode answer = JSON.createObjectNode();
    ArrayNode rows = answer.putArray("rows");
    result.collectAsList().forEach(row -> rows.add(row.mkString(" ")));
    SparkPlan scan = result.queryExecution().executedPlan().collectLeaves().head();
    ObjectNode metrics = answer.putObject("scan").put("vectorized", scan.supportsColumnar());
    asJava(scan.metrics()).forEach((name, metric) -> metrics.put(name, metric.value()));
    return answer;
  }
}
