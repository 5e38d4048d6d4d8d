import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.function.ToIntFunction;

/**
 * Prints the messages and stack traces of failures at the instructions and calls that are probed.
 */
public class Failures {
  static class Broken {
    static int value = 1 / Integer.parseInt("0");

    static int get(int unused) {
      return value;
    }
  }

  int count = 3;
  long wide;
  int[] cells;
  long[][] grid = new long[2][];
  Failures next;
  Integer boxed;
  String text;
  List<Integer> list;
  Map<String, Integer> map;
  StringBuilder builder;
  AtomicInteger atomic;
  RuntimeException failure;
  IntSupplier supplier;

  Failures next() {
    return next;
  }

  int add(long first, int second) {
    return (int) first + second;
  }

  static int refuse(int value) {
    throw new IllegalStateException("refused " + value);
  }

  static void show(Callable<Object> action) {
    try {
      System.out.println(action.call());
    } catch (Exception | LinkageError thrown) {
      thrown.printStackTrace(System.out);
    }
  }

  static int locals(Failures it, int which) {
    long before = it.count;
    Failures absent = it.next;
    int[] none = it.cells;
    return which == 0 ? absent.add(before, which) : none[which];
  }

  static Object lock(Failures it) {
    synchronized (it.next) {
      return it;
    }
  }

  static void nulls(Failures it) {
    show(() -> it.next.count);
    show(() -> it.next.wide = it.count);
    show(() -> it.next().next().count);
    show(() -> it.next.add(it.wide, it.count));
    show(() -> it.cells[it.count]);
    show(() -> it.cells[0] = it.count);
    show(() -> it.cells[1]++);
    show(() -> it.cells.length);
    show(() -> it.cells.clone());
    show(() -> it.grid[1][0] = it.count);
    show(() -> it.boxed + it.count);
    show(() -> it.text.substring(it.count));
    show(() -> it.list.add(it.count));
    show(() -> it.list.get(it.count));
    show(() -> it.map.put("key", it.count));
    show(() -> it.builder.append(it.count));
    show(() -> it.atomic.addAndGet(it.count));
    show(() -> it.supplier.getAsInt());
    show(() -> new HashMap<String, Failures>().get("absent").count);
    show(() -> locals(it, 0));
    show(() -> locals(it, 1));
    show(() -> lock(it));
    show(
        () -> {
          throw it.failure;
        });
  }

  static void instructions(Failures it) {
    Object[] strings = new String[1];
    show(() -> it.grid[it.count]);
    show(() -> it.grid[-it.count] = null);
    show(() -> strings[0] = it.count);
    show(() -> new int[-it.count]);
    show(() -> it.count / it.wide);
    show(() -> (String) (Object) it);
    show(() -> Broken.get(it.count));
  }

  static void libraries(Failures it) {
    List<Integer> list = new ArrayList<>(List.of(it.count));
    ToIntFunction<Integer> reference = Failures::refuse;
    show(() -> list.get(it.count));
    show(() -> list.set(-1, it.count));
    show(() -> List.of(it.count).add(it.count));
    show(() -> List.of(it.count, it.boxed));
    show(() -> Optional.ofNullable(it.boxed).get());
    show(() -> reference.applyAsInt(it.count));
    show(() -> list.stream().map(Failures::refuse).toList());
    show(() -> new HashMap<Integer, Integer>().computeIfAbsent(it.count, key -> refuse(key)));
    show(() -> Failures.class.getDeclaredMethod("refuse", int.class).invoke(null, it.count));
    show(() -> Failures.class.getDeclaredField("count").get("another type"));
    show(() -> Failures.class.getDeclaredField("count").get(it.next));
    show(
        () -> {
          System.arraycopy(new int[] {it.count}, 0, new int[1], 0, 2);
          return null;
        });
    show(
        () -> {
          System.arraycopy(it.cells, 0, new int[1], 0, 1);
          return null;
        });
    show(
        () -> {
          Iterator<Integer> iterator = list.iterator();
          list.add(it.count);
          return iterator.next();
        });
    show(() -> StackWalker.getInstance().walk(frames -> frames.map(Object::toString).toList()));
  }

  public static void main(String[] arguments) {
    Failures it = new Failures();
    nulls(it);
    instructions(it);
    libraries(it);
  }
}
