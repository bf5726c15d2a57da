package dev.inlay.spark;

import dev.inlay.spark.bridge.Tasks;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.ShuffledRDD;
import org.apache.spark.serializer.KryoSerializer;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** {@link Tasks} as the stages of a Spark job. The functions here run on executors. */
final class Stages {
  private static @Nullable Tasks ofProcess;

  private Stages() {}

  static JavaRDD<Long> heapBytes(JavaRDD<byte[]> tasks) {
    return tasks.map(task -> Runtime.getRuntime().maxMemory());
  }

  static JavaRDD<byte[]> run(JavaRDD<byte[]> tasks) {
    return tasks.map(task -> tasks().run(task));
  }

  static JavaRDD<byte[]> shuffle(JavaRDD<byte[]> tasks, Broadcast<byte[]> shared, int parts) {
    JavaPairRDD<Integer, byte[]> parcels =
        tasks
            .flatMapToPair(task -> route(shared.value(), task))
            .partitionBy(new HashPartitioner(parts));
    // With Kryo, Spark sorts the parcels as bytes and keeps no reference to them.
    ((ShuffledRDD<?, ?, ?>) parcels.rdd())
        .setSerializer(new KryoSerializer(tasks.context().getConf()));
    return parcels
        .values()
        .mapPartitions(
            own ->
                List.of(
                        tasks()
                            .write(
                                shared.value(),
                                TaskContext.getPartitionId(),
                                Isolation.lend(Iterator.class, own)))
                    .iterator());
  }

  private static Iterator<Tuple2<Integer, byte[]>> route(byte[] shared, byte[] task) {
    Tasks.Routed parcels = isolation().borrow(Tasks.Routed.class, tasks().route(shared, task));
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) ended -> parcels.close());
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return parcels.hasNext();
      }

      @Override
      public Tuple2<Integer, byte[]> next() {
        Map.Entry<Integer, byte[]> parcel = parcels.next();
        return new Tuple2<>(parcel.getKey(), parcel.getValue());
      }
    };
  }

  private static Isolation isolation() {
    return Isolation.of(SparkEnv.get().conf());
  }

  private static synchronized Tasks tasks() {
    if (ofProcess == null) {
      ofProcess = isolation().tasks(new DriverLink.Host(isolation().directory()));
    }
    return ofProcess;
  }
}
