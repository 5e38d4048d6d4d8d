package java.lang;

import java.lang.ref.WeakReference;

/**
 * Rations the heap that labels take. A program's caches may fill most of it, and their labels must
 * not take the rest.
 */
final class PickglassHeap {
  private static final long SIZE = Runtime.getRuntime().maxMemory();

  /** One reading may be of garbage that a small collection left, or that came just after it. */
  private static final int READINGS = 3;

  /** Cleared by the next collection. */
  private static WeakReference<Object> canary = new WeakReference<>(new Object());

  /** How many collections in a row have left the heap nearly full, up to {@link #READINGS}. */
  private static int full;

  private PickglassHeap() {}

  /** Whether the labels of a large array may take this many bytes more. */
  static boolean grantsArray(long bytes) {
    return full < READINGS && PickglassBoxes.weigh(bytes) <= SIZE / 16;
  }

  /** Whether those of a large container may. */
  static boolean grantsTable(long bytes) {
    return full < READINGS && PickglassBoxes.weigh(bytes) <= SIZE / 32;
  }

  /** Gives memory back if the heap has become nearly full. The caller holds no table's lock. */
  static void watch() {
    if (canary.refersTo(null) && becomesShort()) {
      PickglassBoxes.shed();
      PickglassRuntime.core.warn(
          "the tests' heap is nearly full, so state coverage keeps one approximate label for each"
              + " large container. If tests stall or run out of memory, raise -Xmx, or leave"
              + " `state` out of `analyses`");
    }
  }

  private static synchronized boolean becomesShort() {
    if (!canary.refersTo(null)) {
      return false;
    }
    canary = new WeakReference<>(new Object());
    Runtime runtime = Runtime.getRuntime();
    if (runtime.totalMemory() - runtime.freeMemory() < SIZE / 8 * 7) {
      full = 0;
      return false;
    }
    return full < READINGS && ++full == READINGS;
  }
}
