package dev.inlay.spark.job;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.serializers.CollectionSerializer;
import com.esotericsoftware.kryo.serializers.DefaultSerializers;
import com.esotericsoftware.kryo.serializers.MapSerializer;
import com.esotericsoftware.kryo.util.DefaultInstantiatorStrategy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.objenesis.strategy.StdInstantiatorStrategy;

/**
 * Copies messages between processes of one jar, field by field. Thrift's own encoding would drop
 * the annotations of a schema that it does not know. A message holds no lambda.
 */
final class Wire {
  private static final int FIRST_BYTES = 4096;
  private static final ThreadLocal<Kryo> KRYO = ThreadLocal.withInitial(Wire::newKryo);

  private Wire() {}

  static byte[] encode(Object message) {
    Output out = new Output(FIRST_BYTES, -1);
    KRYO.get().writeClassAndObject(out, message);
    return out.toBytes();
  }

  static <T> T decode(byte[] bytes, Class<T> type) {
    return type.cast(KRYO.get().readClassAndObject(new Input(bytes)));
  }

  private static Kryo newKryo() {
    Kryo kryo = new Kryo();
    kryo.setRegistrationRequired(false);
    kryo.setReferences(true);
    kryo.setOptimizedGenerics(false);
    kryo.setInstantiatorStrategy(new DefaultInstantiatorStrategy(new StdInstantiatorStrategy()));
    kryo.addDefaultSerializer(ByteBuffer.class, new Buffers());
    kryo.addDefaultSerializer(UUID.class, new DefaultSerializers.UUIDSerializer());
    // The JDK's views and unmodifiable collections cannot be filled, so plain ones replace them.
    kryo.addDefaultSerializer(
        Collection.class,
        new CollectionSerializer<Collection<Object>>() {
          @Override
          protected Collection<Object> create(
              Kryo reader, Input in, Class<? extends Collection<Object>> type, int size) {
            return Set.class.isAssignableFrom(type) ? new LinkedHashSet<>() : new ArrayList<>(size);
          }
        });
    kryo.addDefaultSerializer(
        Map.class,
        new MapSerializer<Map<Object, Object>>() {
          @Override
          protected Map<Object, Object> create(
              Kryo reader, Input in, Class<? extends Map<Object, Object>> type, int size) {
            return ConcurrentMap.class.isAssignableFrom(type)
                ? new ConcurrentHashMap<>()
                : new LinkedHashMap<>();
          }
        });
    return kryo;
  }

  private static final class Buffers extends Serializer<ByteBuffer> {
    @Override
    public void write(Kryo kryo, Output out, ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      out.writeVarInt(bytes.length, true);
      out.writeBytes(bytes);
    }

    @Override
    public ByteBuffer read(Kryo kryo, Input in, Class<? extends ByteBuffer> type) {
      return ByteBuffer.wrap(in.readBytes(in.readVarInt(true)));
    }
  }
}
