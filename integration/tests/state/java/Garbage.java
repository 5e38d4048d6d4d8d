import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntSupplier;

/** Lets go of objects that have carried labels, and prints those that the collector cannot take. */
public class Garbage {
  public static class Item {
    int value = 1;
    Object owner;

    public Item() {}
  }

  static final Object CONTROL = new Item();
  static final Map<Object, Integer> WEAK_MAP = new WeakHashMap<>();
  static final Map<Object, Integer> LIVE_MAP = new HashMap<>();
  static final List<Object> LIVE_LIST = new ArrayList<>();
  static int source = 1;

  static Object same(Object value) {
    return value;
  }

  static Object keyOf(Map<Object, Integer> map) {
    Item key = new Item();
    map.put(key, source);
    map.get(key);
    return key;
  }

  static Object removedKey() {
    Object key = keyOf(LIVE_MAP);
    LIVE_MAP.remove(key);
    return key;
  }

  static Object keyRemovedThroughAView() {
    Object key = keyOf(LIVE_MAP);
    LIVE_MAP.keySet().removeIf(each -> true);
    return key;
  }

  static Object removedElement() {
    Item element = new Item();
    LIVE_LIST.add(element);
    LIVE_LIST.clear();
    return element;
  }

  static Object mapThatItsKeyHolds() {
    Map<Object, Integer> map = new HashMap<>();
    ((Item) keyOf(map)).owner = map;
    return map;
  }

  static Object iteratedList() {
    List<Integer> list = new ArrayList<>();
    list.add(source);
    list.iterator().next();
    list.subList(0, 1).stream().mapToInt(each -> each).sum();
    return list;
  }

  static Object array() {
    int[] array = {source};
    source = array[0];
    return array;
  }

  static Object closure() {
    int captured = source;
    IntSupplier closure = () -> captured;
    closure.getAsInt();
    return closure;
  }

  static Object exception() {
    try {
      throw new IllegalStateException("code " + source);
    } catch (IllegalStateException thrown) {
      return thrown;
    }
  }

  static Object endedThread() throws InterruptedException {
    Thread thread = new Thread(Garbage::array);
    thread.start();
    thread.join();
    return thread;
  }

  static Object loader() throws Exception {
    URL classes = Garbage.class.getProtectionDomain().getCodeSource().getLocation();
    try (var loader = new URLClassLoader(new URL[] {classes}, null)) {
      loader.loadClass("Garbage$Item").getConstructor().newInstance();
      return loader;
    }
  }

  /** Each is collected at once, before a later one can push it out of some cache. */
  static boolean isCollected(Callable<Object> maker) throws Exception {
    WeakReference<Object> reference = new WeakReference<>(maker.call());
    for (int attempt = 0; attempt < 20 && !reference.refersTo(null); attempt++) {
      System.gc();
      Thread.sleep(5);
    }
    return reference.refersTo(null);
  }

  public static void main(String[] arguments) throws Exception {
    Map<String, Callable<Object>> makers = new LinkedHashMap<>();
    makers.put("the control", () -> CONTROL);
    makers.put("an argument and result", () -> same(new Item()));
    makers.put("an array", Garbage::array);
    makers.put("a builder", () -> new StringBuilder().append(source));
    makers.put("an optional", () -> Optional.of(source));
    makers.put("an atomic", () -> new AtomicReference<>(source));
    makers.put("a future", () -> CompletableFuture.completedFuture(source));
    makers.put("an iterated list", Garbage::iteratedList);
    makers.put("a removed element", Garbage::removedElement);
    makers.put("a weak key", () -> keyOf(WEAK_MAP));
    makers.put("a removed key", Garbage::removedKey);
    makers.put("a key removed through a view", Garbage::keyRemovedThroughAView);
    makers.put("a map that its key holds", Garbage::mapThatItsKeyHolds);
    makers.put("a closure", Garbage::closure);
    makers.put("an exception", Garbage::exception);
    makers.put("an ended thread", Garbage::endedThread);
    makers.put("a class loader", Garbage::loader);
    List<String> held = new ArrayList<>();
    for (var maker : makers.entrySet()) {
      if (!isCollected(maker.getValue())) {
        held.add(maker.getKey());
      }
    }
    System.out.println("still held: " + held);
  }
}
