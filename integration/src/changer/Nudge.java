package changer;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** As {@link Switch}, but for one output at a time, with one change for each type, and quickly. */
public final class Nudge {
  /** Interned, as the constants in the rewritten classes are. */
  private static String chosen;

  private static Set<String> ran;
  private static boolean hasChanged;

  private Nudge() {}

  /** A null output changes nothing. */
  static void choose(String output) {
    chosen = output == null ? null : output.intern();
    ran = null;
    hasChanged = false;
  }

  /** Changes nothing until {@link #resume} is given the result. */
  static String suspend() {
    String output = chosen;
    chosen = null;
    return output;
  }

  static void resume(String output) {
    chosen = output;
  }

  /** Gives a set that collects the outputs which run from now on. */
  static Set<String> watch() {
    ran = ConcurrentHashMap.newKeySet();
    return ran;
  }

  /** Whether some value has come out different, which one that is always null never does. */
  static boolean hasChanged() {
    return hasChanged;
  }

  private static boolean changes(String output, boolean canChange) {
    if (ran != null && !ran.contains(output)) {
      ran.add(output);
    }
    if (output != chosen || !canChange) {
      return false;
    }
    hasChanged = true;
    return true;
  }

  public static boolean pass(boolean value, String output) {
    return value ^ changes(output, true);
  }

  public static int pass(int value, String output) {
    return changes(output, true) ? value + 1 : value;
  }

  public static long pass(long value, String output) {
    return changes(output, true) ? value + 1 : value;
  }

  public static float pass(float value, String output) {
    return changes(output, value + 1 > value) ? value + 1 : value;
  }

  public static double pass(double value, String output) {
    return changes(output, value + 1 > value) ? value + 1 : value;
  }

  public static String pass(String value, String output) {
    return changes(output, value != null) ? value + "~" : value;
  }

  public static Object pass(Object value, String output) {
    Object other = output == chosen ? other(value) : value;
    return changes(output, other != value) ? other : value;
  }

  private static Object other(Object value) {
    if (value instanceof Boolean truth) {
      return !truth;
    } else if (value instanceof Byte number) {
      return (byte) (number + 1);
    } else if (value instanceof Short number) {
      return (short) (number + 1);
    } else if (value instanceof Character character) {
      return (char) (character + 1);
    } else if (value instanceof Integer number) {
      return number + 1;
    } else if (value instanceof Long number) {
      return number + 1;
    } else if (value instanceof Float number) {
      return number + 1;
    } else if (value instanceof Double number) {
      return number + 1;
    } else if (value instanceof String text) {
      return text + "~";
    }
    return value instanceof Enum<?> constant ? next(constant) : null;
  }

  /** While its class is being initialised, an enum has no constants to give. */
  private static Object next(Enum<?> constant) {
    Object[] all = constant.getDeclaringClass().getEnumConstants();
    return all == null ? constant : all[(constant.ordinal() + 1) % all.length];
  }
}
