package java.lang;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jdk.internal.misc.Unsafe;

/**
 * What the probes in advice, and around calls to it, call. Not an API.
 *
 * <p>Whatever calls advice has a row of slots, one for each thing that may happen there.
 */
public final class PickglassAdvice {
  /** How many addresses {@link #start} takes: the slots, and the methods that proxies advise. */
  public static final int TABLES = 2;

  // The slots of a row.
  static final int RAN = 0;
  static final int SKIPPED = 1;
  static final int PROCEEDED = 2;
  static final int PROCEEDED_ELSEWHERE = 3;
  static final int DECLINED = 4;

  /** The row of callers that have none. */
  static final int NOBODY = 0;

  static PickglassAdviceCore core;
  static long selected;

  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final Map<Long, Integer> BLOCKS = new ConcurrentHashMap<>();
  private static long slots;

  private PickglassAdvice() {}

  /** Must run before the first probe does. */
  public static void start(PickglassAdviceCore core, long[] addresses) {
    PickglassAdvice.core = core;
    slots = addresses[0];
    selected = addresses[1];
    // An initialiser that first ran on a nearly full stack could fail, and would stay failed.
    UNSAFE.ensureClassInitialized(PickglassNesting.class);
    UNSAFE.ensureClassInitialized(PickglassBeans.class);
  }

  /** Marks a slot. */
  public static void hit(int slot) {
    UNSAFE.putByte(null, slots + slot, (byte) 1);
  }

  /** Comes just before a call to advice. */
  public static void call(int row) {
    PickglassNesting.current().call(row);
  }

  /** How much around advice is running on this thread. */
  public static int depth() {
    return PickglassNesting.current().depth;
  }

  /** Comes just before a call to around advice, in a method that began at this depth. */
  public static void around(int row, int key, int depth) {
    PickglassNesting nesting = PickglassNesting.current();
    nesting.unwind(depth);
    nesting.push(row, key).awaitsProceed = true;
    nesting.call(row);
  }

  /** The advice above this depth has ended. */
  public static void unwind(int depth) {
    PickglassNesting.current().unwind(depth);
  }

  /** The around advice with this key proceeds. */
  public static void proceed(int row, int key) {
    PickglassNesting.current().proceed(row, key);
  }

  /** Begins advice, and returns the first slot of its block for whoever called it. */
  public static int enter(int advice) {
    int row = PickglassNesting.current().takeCaller();
    // The product only spreads the keys, whose halves would cancel out in their hash code.
    Long key = ((long) row << Integer.SIZE | advice) * 0x9E3779B97F4A7C15L;
    Integer block = BLOCKS.get(key);
    if (block == null) {
      block = core.enter(row, advice);
      BLOCKS.put(key, block);
    }
    hit(block);
    return block;
  }

  /** Marks a branch of advice. */
  public static void took(int block, int branch) {
    hit(block + branch);
  }
}
