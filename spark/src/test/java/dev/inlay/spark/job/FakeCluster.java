package dev.inlay.spark.job;

import dev.inlay.cli.Console;
import dev.inlay.cli.Main;
import dev.inlay.cli.Ran;
import dev.inlay.cli.Stop;
import dev.inlay.cli.report.Screen;
import dev.inlay.spark.bridge.Cluster;
import dev.inlay.spark.bridge.Executor;
import dev.inlay.spark.bridge.Tasks;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A cluster in this process, which runs every task twice and lets either attempt win. */
final class FakeCluster implements Cluster, Executor {
  final Stop stop = new Stop(listening -> {});
  int maxBuckets = ClusterEngine.MAX_BUCKETS;
  long taskBytes = 128 << 20;

  /** May change the parcels of the first part. */
  Consumer<List<byte[]>> onDelivery = parcels -> {};

  UnaryOperator<Supplier<List<byte[]>>> aroundJob = job -> job;
  Runnable onAnswer = () -> {};

  /** One more attempt at the first part of the last shuffle. */
  volatile Runnable straggler;

  private final Path temp;
  private final Tasks tasks = new ExecutorTasks(this);
  private final Random random = new Random(1);
  private UnaryOperator<byte[]> desk;

  FakeCluster(Path temp) {
    this.temp = temp;
  }

  Ran submit(Object... words) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Console console =
        new Console(
            new PrintWriter(out),
            Screen.PLAIN,
            new PrintWriter(err),
            Screen.PLAIN,
            "inlay-spark.jar",
            false);
    int exitCode =
        Main.run(
            Stream.of(words).map(Object::toString).toList(),
            console,
            stop,
            ClusterEngine.starter(this, maxBuckets));
    return new Ran(exitCode, out.toString(), err.toString());
  }

  @Override
  public long start(UnaryOperator<byte[]> answers, DoubleConsumer progress) {
    desk = answers;
    return taskBytes;
  }

  @Override
  public int cores() {
    return 2;
  }

  @Override
  public List<byte[]> run(String title, List<byte[]> each, DoubleConsumer progress) {
    return aroundJob
        .apply(() -> each.stream().map(task -> twice(() -> tasks.run(task))).toList())
        .get();
  }

  @Override
  public List<byte[]> shuffle(
      String title, byte[] shared, List<byte[]> each, int parts, DoubleConsumer progress) {
    return aroundJob
        .apply(
            () ->
                IntStream.range(0, parts)
                    .mapToObj(part -> write(shared, each, part, progress))
                    .toList())
        .get();
  }

  /** Routes all inputs anew for each part, as after the loss of every executor. */
  private byte[] write(byte[] shared, List<byte[]> routes, int part, DoubleConsumer progress) {
    List<byte[]> parcels = new ArrayList<>();
    for (byte[] task : routes) {
      try (Tasks.Routed routed = tasks.route(shared, task)) {
        while (routed.hasNext()) {
          Map.Entry<Integer, byte[]> parcel = routed.next();
          if (parcel.getKey() == part) {
            parcels.add(parcel.getValue());
          }
        }
      }
    }
    Collections.shuffle(parcels, random);
    if (part == 0) {
      onDelivery.accept(parcels);
      straggler = () -> tasks.write(shared, part, parcels.iterator());
    }
    byte[] result = twice(() -> tasks.write(shared, part, parcels.iterator()));
    progress.accept(0.5);
    return result;
  }

  private byte[] twice(Supplier<byte[]> attempt) {
    return List.of(attempt.get(), attempt.get()).get(random.nextInt(2));
  }

  @Override
  public byte[] ask(byte[] question) {
    byte[] answer = desk.apply(question);
    onAnswer.run();
    return answer;
  }

  @Override
  public Path tempDirectory() {
    return temp;
  }

  @Override
  public boolean isCancelled() {
    return false;
  }
}
