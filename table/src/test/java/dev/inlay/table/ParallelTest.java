package dev.inlay.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParallelTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 7})
  void resultsKeepTheItemsOrder(int threads) {
    List<Integer> items = IntStream.range(0, 1000).boxed().toList();
    assertThat(Parallel.map(items, threads, item -> item)).isEqualTo(items);
    assertThat(Parallel.map(List.of(), threads, item -> item)).isEmpty();
  }

  @Test
  void noWorkerRunsTwoTasksAtOnce() {
    AtomicIntegerArray busy = new AtomicIntegerArray(4);
    Parallel.run(
        10_000,
        4,
        (worker, index) -> {
          assertThat(busy.incrementAndGet(worker)).isEqualTo(1);
          busy.decrementAndGet(worker);
        });
  }

  @Test
  void noTaskStartsAfterAFailure() {
    List<Integer> started = new ArrayList<>();
    Parallel.Task task =
        (worker, index) -> {
          started.add(index);
          throw new OutOfMemoryError("task");
        };
    assertThatThrownBy(() -> Parallel.run(5, 1, task)).isInstanceOf(OutOfMemoryError.class);
    assertThat(started).containsExactly(0);
  }

  @Test
  void aFailureWaitsForRunningTasksEvenWhenInterrupted() {
    Thread caller = Thread.currentThread();
    CompletableFuture<Boolean> started = new CompletableFuture<>();
    CompletableFuture<Boolean> failing = new CompletableFuture<>();
    AtomicBoolean ended = new AtomicBoolean();
    Parallel.Task task =
        (worker, index) -> {
          if (worker == 0) {
            failing.complete(started.join());
            caller.interrupt();
            throw InlayException.failed("task");
          }
          started.complete(true);
          failing.join();
          while (caller.getState() != Thread.State.WAITING) {
            Thread.onSpinWait();
          }
          ended.set(true);
        };
    assertThatThrownBy(() -> Parallel.run(2, 2, task)).hasMessage("task");
    assertThat(Thread.interrupted()).isTrue();
    assertThat(ended).isTrue();
  }
}
