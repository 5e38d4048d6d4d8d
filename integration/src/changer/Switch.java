package changer;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Every output's value passes through here, and comes out changed if its line is the chosen one.
 */
public final class Switch {
  /** Small steps cross a boundary that a test stands on, and large ones change a sign. */
  private static final int[] STEPS = {1, -1000, -1, 1000};

  /** For each place that ran, the number of ways in which its values can be changed. */
  private static final Map<String, Integer> WAYS = new ConcurrentHashMap<>();

  private static final Set<Object> WITHHELD =
      Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));

  private static volatile String chosenPlace;
  private static volatile int chosenWay;

  private Switch() {}

  /** A null place changes nothing. */
  static void choose(String place, int way) {
    chosenPlace = place;
    chosenWay = way;
    WAYS.clear();
    WITHHELD.clear();
  }

  static Map<String, Integer> waysOfPlacesThatRan() {
    return Map.copyOf(WAYS);
  }

  private static boolean changes(String place, int ways) {
    WAYS.merge(place, ways, Math::max);
    return place.equals(chosenPlace) && chosenWay < ways;
  }

  private static int step(String place) {
    return changes(place, STEPS.length) ? STEPS[chosenWay] : 0;
  }

  public static boolean pass(boolean value, String place) {
    return value ^ changes(place, 1);
  }

  public static int pass(int value, String place) {
    return value + step(place);
  }

  public static long pass(long value, String place) {
    return value + step(place);
  }

  public static float pass(float value, String place) {
    return value + step(place);
  }

  public static double pass(double value, String place) {
    return value + step(place);
  }

  public static String pass(String value, String place) {
    if (value == null) {
      return changes(place, 1) ? "~" : null;
    }
    String[] others = {value + "~", value.substring(0, Math.max(0, value.length() - 1)), null};
    return changes(place, others.length) ? others[chosenWay] : value;
  }

  /** Null is the one other value that every reference type has. */
  public static Object pass(Object value, String place) {
    if (value instanceof Integer number) {
      return pass(number.intValue(), place);
    }
    if (value instanceof Enum<?> constant) {
      Object[] all = constant.getDeclaringClass().getEnumConstants();
      return changes(place, 1) ? all[(constant.ordinal() + 1) % all.length] : value;
    }
    return changes(place, 1) ? null : value;
  }

  /** A constructor cannot return another object, so {@link #made} withholds this one. */
  public static void constructed(Object object, String place) {
    if (changes(place, 1)) {
      WITHHELD.add(object);
    }
  }

  public static Object made(Object object) {
    return WITHHELD.remove(object) ? null : object;
  }
}
