package java.lang;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A weak map by identity. The JDK's own would call the program's {@code equals}. */
final class PickglassIdentities<V> {
  private final Map<Key, V> values = new ConcurrentHashMap<>();
  private final ReferenceQueue<Object> dead = new ReferenceQueue<>();

  /** Null if there is none. */
  V get(Object object) {
    return values.get(new Key(object, null));
  }

  void put(Object object, V value) {
    for (Object key = dead.poll(); key != null; key = dead.poll()) {
      values.remove(key);
    }
    values.put(new Key(object, dead), value);
  }

  private static final class Key extends WeakReference<Object> {
    private final int hash;

    Key(Object object, ReferenceQueue<Object> queue) {
      super(object, queue);
      hash = System.identityHashCode(object);
    }

    @Override
    public boolean equals(Object other) {
      Object own = get();
      return other == this || own != null && other instanceof Key key && key.refersTo(own);
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }
}
