package java.lang;

import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.DontInline;

/**
 * Finds an object's box by its identity. Reading takes no lock: a table is only ever added to, and
 * is replaced whole when it is swept.
 */
final class PickglassBoxes {
  private static final int LEAST = 1 << 10;

  /**
   * Not volatile, so that the JIT may keep it across a loop. A thread that is entitled to see a box
   * has synchronized with its maker, and so sees a table that holds it.
   */
  private static PickglassBox[] table = new PickglassBox[LEAST];

  private static int count;

  /** The bytes of labels that boxes hold, dead ones too until the next sweep. */
  private static long weight;

  /** The {@link #weight} after the last sweep. */
  private static long sweptWeight;

  private PickglassBoxes() {}

  /** Null if the object has none. */
  static PickglassBox find(Object object) {
    int hash = object == null ? 0 : PickglassHeaders.existingHash(object);
    if (hash == 0) {
      return null;
    }
    // The first try stands apart, since a loop in every array access would cost each a safepoint.
    PickglassBox[] boxes = table;
    PickglassBox box = boxes[hash & (boxes.length - 1)];
    return box == null || box.hash == hash && box.get() == object
        ? box
        : search(boxes, object, hash);
  }

  @DontInline
  private static PickglassBox search(PickglassBox[] boxes, Object object, int hash) {
    for (int slot = hash + 1; ; slot++) {
      PickglassBox box = boxes[slot & (boxes.length - 1)];
      if (box == null || box.hash == hash && box.get() == object) {
        return box;
      }
    }
  }

  /** The box that holds an object's labels, which for a view is another object's. Or null. */
  static PickglassBox owner(Object object) {
    PickglassBox box = find(object);
    return box == null ? null : box.owner();
  }

  static PickglassBox obtain(Object object) {
    PickglassBox box = find(object);
    return box == null ? add(object) : box;
  }

  /** The box that is to take a label. Null if it has none and needs none, or is refused one. */
  static PickglassBox obtain(Object object, int label) {
    PickglassBox box = find(object);
    return box == null && label != 0 && PickglassRations.grants(label) ? add(object) : box;
  }

  /** Counts memory that a box is about to take, and returns the total. */
  static synchronized long weigh(long bytes) {
    if (weight > 2 * sweptWeight + Math.max(1 << 22, 16L * table.length)) {
      sweep();
    }
    weight += bytes;
    return weight;
  }

  /** Gives back the memory of large containers' labels. */
  static void shed() {
    for (PickglassBox box : table) {
      if (box != null && box.table != null) {
        box.table.shed();
      }
    }
    synchronized (PickglassBoxes.class) {
      sweep();
    }
  }

  private static PickglassBox add(Object object) {
    PickglassHeap.watch();
    return addOnce(object);
  }

  private static synchronized PickglassBox addOnce(Object object) {
    PickglassBox box = find(object);
    if (box == null) {
      if (count * 2 >= table.length) {
        sweep();
      }
      box = new PickglassBox(object);
      insert(table, box);
      count++;
    }
    return box;
  }

  private static void sweep() {
    int live = 0;
    for (PickglassBox box : table) {
      live += box == null || box.refersTo(null) ? 0 : 1;
    }
    PickglassBox[] swept = new PickglassBox[Math.max(LEAST, Integer.highestOneBit(live * 3) * 2)];
    long liveWeight = 0;
    for (PickglassBox box : table) {
      if (box != null && !box.refersTo(null)) {
        insert(swept, box);
        liveWeight += box.weight();
      }
    }
    Unsafe.getUnsafe().storeFence();
    table = swept;
    count = live;
    weight = liveWeight;
    sweptWeight = liveWeight;
  }

  private static void insert(PickglassBox[] boxes, PickglassBox box) {
    int slot = box.hash;
    while (boxes[slot & (boxes.length - 1)] != null) {
      slot++;
    }
    boxes[slot & (boxes.length - 1)] = box;
  }
}
