package java.lang;

import jdk.internal.misc.Unsafe;

/**
 * Tells from an object's header that it has no identity hash yet, and so no box. Asking for the
 * hash would make one, by a slow call into the JVM.
 *
 * <p>Where the hash lies differs between releases, so it is found by trial. On a JVM that fails the
 * trial every object counts as hashed.
 */
final class PickglassHeaders {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();

  /** The lowest bits of the header, and their value while it has not been moved to a lock. */
  private static final long STATE = 7;

  private static final long UNLOCKED = 1;

  private static final int TRIALS = 4;

  /** Where the hash begins, or zero. */
  private static final int SHIFT = findShift();

  private PickglassHeaders() {}

  /** The object's identity hash, which HotSpot never makes zero, or zero if it has none yet. */
  static int existingHash(Object object) {
    long header = SHIFT == 0 ? 0 : UNSAFE.getLong(object, 0L);
    return (header & STATE) == UNLOCKED
        ? (int) (header >>> SHIFT) & Integer.MAX_VALUE
        : System.identityHashCode(object);
  }

  private static int findShift() {
    for (int shift = Long.bitCount(STATE); shift <= Integer.SIZE; shift++) {
      int passed = 0;
      while (passed < TRIALS && holdsHashAt(shift)) {
        passed++;
      }
      if (passed == TRIALS) {
        return shift;
      }
    }
    return 0;
  }

  private static boolean holdsHashAt(int shift) {
    long mask = (long) Integer.MAX_VALUE << shift | STATE;
    Object object = new long[1];
    long before = UNSAFE.getLongVolatile(object, 0L) & mask;
    long hash = System.identityHashCode(object);
    long after = UNSAFE.getLongVolatile(object, 0L) & mask;
    return before == UNLOCKED && hash != 0 && after == (hash << shift | UNLOCKED);
  }
}
