import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntSupplier;

/** Prints what reflection and serialization show, and each call that a library makes to it. */
public class Shapes implements Serializable {
  interface Constants {
    List<String> NAMES = List.of("name");
  }

  interface Stored extends IntSupplier, Serializable {}

  record Pair(int left, String right) implements Serializable {}

  enum Colour {
    RED
  }

  static class Key implements Comparable<Key> {
    @Override
    public boolean equals(Object other) {
      System.out.println("equals");
      return other instanceof Key;
    }

    @Override
    public int hashCode() {
      System.out.println("hashCode");
      return 1;
    }

    @Override
    public int compareTo(Key other) {
      System.out.println("compareTo");
      return 0;
    }

    @Override
    public String toString() {
      System.out.println("toString");
      return "key";
    }
  }

  static class Watched extends AbstractList<Integer> {
    @Override
    public Integer get(int index) {
      System.out.println("get");
      return index;
    }

    @Override
    public boolean add(Integer element) {
      System.out.println("add");
      return true;
    }

    @Override
    public int size() {
      System.out.println("size");
      return 2;
    }
  }

  public static String label = "label";
  public int count = 3;
  private final long wide = count;
  int[] cells = {count};

  static void reflect(Class<?> type) {
    for (Object[] members :
        List.<Object[]>of(
            type.getDeclaredFields(),
            type.getFields(),
            type.getDeclaredMethods(),
            type.getDeclaredConstructors(),
            type.getInterfaces(),
            type.getDeclaredClasses())) {
      System.out.println(Arrays.stream(members).map(Object::toString).sorted().toList());
    }
    System.out.println(ObjectStreamClass.lookupAny(type).getSerialVersionUID());
  }

  static void serialize(Shapes it) throws Exception {
    int captured = it.count;
    Stored lambda = () -> captured;
    var bytes = new ByteArrayOutputStream();
    List<Object> all = new ArrayList<>(List.of(lambda, it, new Pair(it.count, label), Colour.RED));
    new ObjectOutputStream(bytes).writeObject(all);
    System.out.println(HexFormat.of().formatHex(bytes.toByteArray()));
    Object read = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    System.out.println(((Stored) ((List<?>) read).get(0)).getAsInt());
  }

  static void useCollections(Shapes it) {
    for (Map<Key, Integer> map : List.<Map<Key, Integer>>of(new HashMap<>(), new TreeMap<>())) {
      map.put(new Key(), it.count);
      map.merge(new Key(), it.count, Integer::sum);
      System.out.println(map.get(new Key()) + " " + map.remove(new Key()));
    }
    List<Integer> watched = new Watched();
    watched.add(it.count);
    System.out.println(watched.get(1) + " " + new ArrayList<>(watched));

    // A look-up of the agent's own would reorder this map.
    Map<String, Integer> recent = new LinkedHashMap<>(4, 1, true);
    recent.put("first", it.count);
    recent.put("second", it.count);
    System.out.println(recent.containsKey("first") + " " + recent);
  }

  static IntSupplier capturesNothing() {
    return () -> 1;
  }

  public static void main(String[] arguments) throws Exception {
    Shapes it = new Shapes();
    System.out.println(Constants.NAMES + " " + it.wide);
    List.of(Shapes.class, Constants.class, Pair.class, Colour.class).forEach(Shapes::reflect);
    serialize(it);
    useCollections(it);
    System.out.println(capturesNothing() == capturesNothing());
    System.out.println(Integer.valueOf(it.count) == Integer.valueOf(3));
  }
}
