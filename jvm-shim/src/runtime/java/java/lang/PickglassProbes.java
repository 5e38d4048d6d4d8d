package java.lang;

import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/**
 * What probes call. Not an API.
 *
 * <p>Hits are bytes in tables that the core owns and never frees. The core gives out no slot, row
 * or cell beyond their ends, so nothing here checks a bound.
 */
public final class PickglassProbes {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long LINES = PickglassRuntime.addresses[0];
  private static final long PAIRS = PickglassRuntime.addresses[1];
  private static final long READS = PickglassRuntime.addresses[2];
  private static final long CELLS = PickglassRuntime.addresses[3];

  /**
   * A cell starts as the default value's def. It is stored XOR that, as the table starts zeroed.
   */
  private static final int DEFAULT_VALUE = 1;

  private PickglassProbes() {}

  /** Marks a slot. */
  @ForceInline
  public static void hit(int slot) {
    UNSAFE.putByte(null, LINES + slot, (byte) 1);
  }

  /** Marks the pair of the def in a shadow and the use that has this row. */
  @ForceInline
  public static void use(int shadow, int row) {
    UNSAFE.putByte(null, PAIRS + ((long) row << 8) + (shadow & 255), (byte) 1);
    UNSAFE.putByte(null, READS + row, (byte) 1);
  }

  /** Follows an access that is resolved on its first run. The JIT folds all but its effect away. */
  @ForceInline
  public static void access(Object receiver, int link) {
    long target = PickglassLinker.known(link);
    if (target == PickglassLinker.UNKNOWN) {
      firstAccess(receiver, link);
    } else {
      follow(receiver, target);
    }
  }

  /** Opens a class initialiser. */
  public static void enterInitializer(int initializer) {
    initializer(initializer, true);
  }

  /** Closes a class initialiser. */
  public static void leaveInitializer(int initializer) {
    initializer(initializer, false);
  }

  static void storeCell(long cell, int definition) {
    UNSAFE.putByte(null, CELLS + cell, (byte) (definition ^ DEFAULT_VALUE));
  }

  @DontInline
  private static void firstAccess(Object receiver, int link) {
    try {
      follow(receiver, PickglassLinker.resolve(receiver, link));
    } catch (VirtualMachineError exhausted) {
      // The link stays unknown, so the next run tries again.
      return;
    }
  }

  @ForceInline
  private static void follow(Object receiver, long target) {
    int kind = PickglassLinker.kind(target);
    int row = PickglassLinker.row(target);
    int definition = PickglassLinker.definition(target);
    long location = PickglassLinker.location(target);
    if (kind == PickglassLinker.CELL) {
      if (row >= 0) {
        use(UNSAFE.getByte(null, CELLS + location) ^ DEFAULT_VALUE, row);
      }
      if (definition >= 0) {
        storeCell(location, definition);
      }
    } else if (kind != PickglassLinker.NOTHING && receiver != null) {
      long offset =
          kind == PickglassLinker.FIELD
              ? location
              : PickglassLinker.introducedOffset(receiver, (int) location);
      if (offset >= 0 && row >= 0) {
        use(UNSAFE.getByte(receiver, offset), row);
      }
      if (offset >= 0 && definition >= 0) {
        UNSAFE.putByte(receiver, offset, (byte) definition);
      }
    }
  }

  private static void initializer(int initializer, boolean entering) {
    try {
      PickglassRuntime.core.initializer(initializer, entering);
    } catch (StackOverflowError exhausted) {
      // The class must not fail to initialise on our account. Its hits go to the running test.
      return;
    }
  }
}
