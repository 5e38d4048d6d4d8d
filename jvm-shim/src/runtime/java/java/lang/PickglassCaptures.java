package java.lang;

import static java.lang.PickglassLabels.coarse;
import static java.lang.PickglassLabels.union;

/**
 * Carries the labels of captured variables from where a lambda is made to its body. Not an API.
 *
 * <p>The JVM makes a lambda's class, and a body does not know its object. So a label is filed under
 * the body's parameter, called a slot, and the captured value.
 */
public final class PickglassCaptures {
  private static final int SLOTS = 1 << 16;

  /** From the low bits up: the label, the low bits of the clock's round, bits of the key. */
  private static final long[] ENTRIES = new long[1 << 14];

  private static final int ROUND_BITS = 10;
  private static final int KEY_SHIFT = PickglassLabels.BITS + ROUND_BITS;

  /** For each slot, the last label that was not empty. It stands in for an evicted entry. */
  private static final int[] LAST = new int[SLOTS];

  private PickglassCaptures() {}

  /** Files the label of a captured reference. */
  public static void capture(Object value, int label, int slot) {
    if (label != 0 || LAST[slot & (SLOTS - 1)] != 0) {
      capture(PickglassElements.fingerprint(value), label, slot);
    }
  }

  /** Files the label of a captured {@code long}. */
  public static void capture(long value, int label, int slot) {
    capture(Long.hashCode(value), label, slot);
  }

  /** Files the label of a captured {@code float}. */
  public static void capture(float value, int label, int slot) {
    capture(Float.hashCode(value), label, slot);
  }

  /** Files the label of a captured {@code double}. */
  public static void capture(double value, int label, int slot) {
    capture(Double.hashCode(value), label, slot);
  }

  /** Files the label of a captured {@code int}. */
  public static void capture(int value, int label, int slot) {
    if (label != 0) {
      LAST[slot & (SLOTS - 1)] = label;
    }
    long key = key(value, slot);
    long stamp = key >>> KEY_SHIFT << ROUND_BITS | PickglassChecks.round() & (1 << ROUND_BITS) - 1;
    long entry = ENTRIES[index(key)];
    int known = (int) entry & PickglassLabels.MASK;
    // An earlier lambda of this test has captured the same value, and may yet run.
    boolean isShared = entry >>> PickglassLabels.BITS == stamp && known != label;
    ENTRIES[index(key)] =
        stamp << PickglassLabels.BITS | (isShared ? union(label, coarse(known)) : label);
  }

  /** The label of a captured reference. */
  public static int captured(Object value, int slot) {
    return LAST[slot & (SLOTS - 1)] == 0 ? 0 : captured(PickglassElements.fingerprint(value), slot);
  }

  /** The label of a captured {@code long}. */
  public static int captured(long value, int slot) {
    return captured(Long.hashCode(value), slot);
  }

  /** The label of a captured {@code float}. */
  public static int captured(float value, int slot) {
    return captured(Float.hashCode(value), slot);
  }

  /** The label of a captured {@code double}. */
  public static int captured(double value, int slot) {
    return captured(Double.hashCode(value), slot);
  }

  /** The label of a captured {@code int}. */
  public static int captured(int value, int slot) {
    long key = key(value, slot);
    long entry = ENTRIES[index(key)];
    return entry >>> KEY_SHIFT == key >>> KEY_SHIFT
        ? (int) entry & PickglassLabels.MASK
        : coarse(LAST[slot & (SLOTS - 1)]);
  }

  /** Follows the making of a reference to a library's method, such as {@code list::add}. */
  public static void bind(Object receiver, Object lambda) {
    int nature = PickglassKinds.nature(receiver);
    if (nature != PickglassKind.SCALAR && nature != PickglassKind.LAMBDA) {
      PickglassBoxes.obtain(lambda).show(PickglassBoxes.obtain(receiver), PickglassBox.BOUND);
    }
  }

  /** Follows the making of a reference to a library's pure method, such as {@code Math::abs}. */
  public static void pure(Object lambda) {
    PickglassBoxes.obtain(lambda).view = PickglassBox.PURE;
  }

  private static long key(int value, int slot) {
    long mixed = ((long) slot << 32 | value & 0xffff_ffffL) * 0x9E3779B97F4A7C15L;
    return (mixed ^ mixed >>> 32) * 0xD6E8FEB86659FD93L;
  }

  private static int index(long key) {
    return (int) (key >>> 20) & (ENTRIES.length - 1);
  }
}
