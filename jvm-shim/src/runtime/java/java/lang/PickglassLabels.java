package java.lang;

import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/**
 * Labels. Not an API.
 *
 * <p>A label is 26 bits that name a set of outputs, which the core keeps. Zero is the empty set,
 * and an output's number is the label that holds it alone.
 */
public final class PickglassLabels {
  static final int BITS = 26;
  static final int MASK = (1 << BITS) - 1;

  /** No set has this label. It stands in the cache for the second operand of {@link #coarse}. */
  private static final int COARSE = MASK;

  private static final int SLOT_BITS = 16;

  /**
   * An entry is one word, so threads that race cannot mix two: both operands from the top down, XOR
   * the result. The result covers only bits of the first operand that the slot implies.
   */
  private static final long[] CACHE = new long[1 << SLOT_BITS];

  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long EXECUTED = PickglassTaint.addresses[0];

  private PickglassLabels() {}

  /** The label of all that both hold. */
  @ForceInline
  public static int union(int one, int other) {
    return other == 0 || one == other ? one : cached(one, other);
  }

  /** Marks an output as executed, and adds it to the label of its value. */
  public static int output(int label, int output, PickglassFrame frame) {
    if (UNSAFE.getByte(null, EXECUTED + output) < frame.nearness) {
      UNSAFE.putByte(null, EXECUTED + output, frame.nearness);
    }
    return cached(label, output);
  }

  /** Adds to the label of a value that outlives its method what decided that the method ran. */
  public static int stored(int label, PickglassFrame frame) {
    return union(label, frame.pc);
  }

  static int union(int first, int second, int third) {
    return union(union(first, second), third);
  }

  /** The same outputs, each marked as approximate. */
  static int coarse(int label) {
    return label == 0 ? 0 : cached(label, COARSE);
  }

  /** Each further test of a special case here would cost more in jumps than it saves. */
  private static int cached(int one, int other) {
    int slot = ((other * 0x9E3779B1 >>> SLOT_BITS) ^ one) & (CACHE.length - 1);
    long key = (long) other << Long.SIZE - BITS | (long) one << Long.SIZE - 2 * BITS;
    long rest = CACHE[slot] ^ key;
    return rest >>> BITS == 0 ? (int) rest : ask(one, other, slot, key);
  }

  @DontInline
  private static int ask(int one, int other, int slot, long key) {
    PickglassTaintCore core = PickglassTaint.core;
    int label = one == 0 ? other : other == COARSE ? core.coarse(one) : core.union(one, other);
    CACHE[slot] = key ^ label;
    return label;
  }
}
