package dev.inlay.planner;

import dev.inlay.table.Column;
import dev.inlay.table.InlayException;
import dev.inlay.table.Value;
import dev.inlay.table.partition.NewPartition;
import dev.inlay.table.partition.PartitionField;
import dev.inlay.zorder.Layout;
import dev.inlay.zorder.Routing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Function;
import java.util.function.LongToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the new partitions that rows fall in, and counts their rows. Its keys are the fields'
 * columns. Thread-safe.
 */
final class Census implements Routing {
  /** Beyond this, most partitions of a group would hold one tiny file. */
  private static final int MAX_PARTITIONS = 10_000;

  private static final int CACHE_SLOTS = 1 << 12;
  private static final int NULL_ID = 0;

  private final List<PartitionField> fields;

  /** Made on first use, so that a copy in another process makes its own. */
  private transient volatile @Nullable List<Function<Value, Object>> functions;

  /** For each field, its values and then the partitions as far as that field. */
  private final List<Numbering<Object>> values;

  private final List<Numbering<Long>> prefixes;
  private final transient AtomicLongArray rows = new AtomicLongArray(MAX_PARTITIONS);

  Census(List<PartitionField> fields) {
    this.fields = fields;
    values = fields.stream().map(field -> new Numbering<Object>()).toList();
    prefixes = fields.stream().map(field -> new Numbering<Long>()).toList();
  }

  List<Column> columns() {
    return fields.stream().map(PartitionField::column).toList();
  }

  int partitions() {
    return prefixes.get(fields.size() - 1).all.size();
  }

  long rows(int partition) {
    return rows.get(partition);
  }

  NewPartition partition(int number) {
    @Nullable Object[] tuple = new Object[fields.size()];
    int prefix = number;
    for (int field = fields.size() - 1; field >= 0; field--) {
      long pair = prefixes.get(field).all.get(prefix);
      tuple[field] = (int) pair == NULL_ID ? null : values.get(field).all.get((int) pair - 1);
      prefix = (int) (pair >>> Integer.SIZE);
    }
    return new NewPartition(fields, Arrays.asList(tuple));
  }

  /** A text's code is the id of its field's value. */
  @Override
  public long textCode(int field, byte[] data, int from, int length) {
    if (length >= Layout.TEXT_BYTES) {
      throw refused(
          fields.get(field) + " meets a value of " + length + " bytes, where the limit is 1,023");
    }
    return id(field, Value.of(Arrays.copyOfRange(data, from, from + length)));
  }

  @Override
  public void route(long[][] codes, int count, long firstOrdinal, int[] partitions) {
    number(codes, count, partitions);
    int[] counts = new int[partitions()];
    for (int row = 0; row < count; row++) {
      counts[partitions[row]]++;
    }
    for (int partition = 0; partition < counts.length; partition++) {
      rows.addAndGet(partition, counts[partition]);
    }
  }

  /** Finds each row's partition without counting it. */
  void number(long[][] codes, int count, int[] partitions) {
    Arrays.fill(partitions, 0, count, 0);
    for (int at = 0; at < fields.size(); at++) {
      int field = at;
      LongToIntFunction ids = ids(field);
      Cache known = new Cache(pair -> prefixes.get(field).number(pair));
      for (int row = 0; row < count; row++) {
        int id = codes[field][row] == Layout.NULL ? NULL_ID : ids.applyAsInt(codes[field][row]);
        partitions[row] = known.get((long) partitions[row] << Integer.SIZE | id);
      }
    }
  }

  private LongToIntFunction ids(int field) {
    Column column = fields.get(field).column();
    if (!column.type().order().isNumeric()) {
      return code -> (int) code;
    }
    // All of an hour falls in one period. Before 1970, Iceberg's rounding is left to Iceberg.
    long hour =
        fields.get(field).kind().isTime()
            ? Math.max(1, Math.round(3600 / TimeColumns.secondsPerUnit(column)))
            : 1;
    Cache known =
        new Cache(
            code -> {
              if (code == Layout.SHIFTED_BELOW) {
                throw refused(
                    fields.get(field)
                        + " meets a value near "
                        + code
                        + ", which a layout cannot tell from its neighbours");
              }
              return id(field, Value.of(Layout.numberOfCode(code)));
            });
    return code -> known.get(code > 0 ? code - code % hour : code);
  }

  private int id(int field, Value value) {
    List<Function<Value, Object>> known = functions;
    if (known == null) {
      known = fields.stream().map(PartitionField::function).toList();
      functions = known;
    }
    return 1 + values.get(field).number(known.get(field).apply(value));
  }

  private static InlayException refused(String reason) {
    return InlayException.refused(
        "Cannot apply --partition-by: " + reason + ". Choose other or coarser fields.");
  }

  private static final class Numbering<T> {
    final List<T> all = Collections.synchronizedList(new ArrayList<>());
    private final Map<T, Integer> numbers = new ConcurrentHashMap<>();

    int number(T item) {
      return numbers.computeIfAbsent(item, this::add);
    }

    private synchronized int add(T item) {
      if (all.size() == MAX_PARTITIONS) {
        throw refused("it would make more than 10,000 partitions");
      }
      all.add(item);
      return all.size() - 1;
    }
  }

  /** One thread's latest answers. */
  private static final class Cache {
    private final LongToIntFunction function;
    private final long[] questions = new long[CACHE_SLOTS];
    private final int[] answers = new int[CACHE_SLOTS];

    Cache(LongToIntFunction function) {
      this.function = function;
      Arrays.fill(questions, Layout.NULL);
    }

    int get(long question) {
      int slot = (int) ((question * 0x9E3779B97F4A7C15L) >>> Integer.SIZE) & (CACHE_SLOTS - 1);
      if (questions[slot] != question) {
        answers[slot] = function.applyAsInt(question);
        questions[slot] = question;
      }
      return answers[slot];
    }
  }
}
