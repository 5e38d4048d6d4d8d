package java.lang;

import static java.lang.PickglassLabels.coarse;
import static java.lang.PickglassLabels.union;

/**
 * The labels of a container's elements.
 *
 * <p>An element is known by a fingerprint of its value, so its label follows it through sorting,
 * copying and streams with no model of those. Equal values are told apart by their place: an index
 * or a key. Where that is not known, they share their labels, marked as approximate.
 */
final class PickglassElements {
  static final int MISSING = -1;

  /** The place of an element whose place is not known. */
  static final int NOWHERE = Integer.MIN_VALUE;

  /** The place of a map's keys. */
  static final int KEY = NOWHERE + 1;

  /** The fingerprint under which a map keeps the label of whatever is at a place. */
  static final int ANY_VALUE = 0x5bd1e995;

  /** Past this many entries, those so far become one approximate label. */
  private static final int MOST = 1 << 16;

  /** So they do past this many, where {@link PickglassHeap} grants no more. */
  private static final int FEW = 1 << 6;

  /** Marks the key of an entry that has a place. */
  private static final long PLACED = 2;

  /** Each a key, which is never zero, above a label. Readers take no lock. */
  private long[] entries = new long[8];

  private int count;
  private int all;

  /** The label of the elements that have no entry. */
  int others;

  /** The place of the first element. */
  int head;

  /** Whether places no longer mean anything. */
  boolean shuffled;

  boolean isMap;

  /** Where a stream's elements came from, or null. */
  PickglassElements source;

  /** Never runs the program's code. Boxing makes new objects, so boxes go by their value. */
  static int fingerprint(Object value) {
    return isValue(value) ? value.hashCode() : System.identityHashCode(value);
  }

  /** The place of a key's value. Equal keys of other classes may differ in their fingerprints. */
  static int placeOf(Object key) {
    return key == null || isValue(key) || key instanceof Enum || key instanceof Class
        ? fingerprint(key)
        : NOWHERE;
  }

  private static boolean isValue(Object value) {
    return value instanceof String
        || value instanceof Integer
        || value instanceof Long
        || value instanceof Character
        || value instanceof Double
        || value instanceof Boolean
        || value instanceof Byte
        || value instanceof Short
        || value instanceof Float;
  }

  long weight() {
    return (long) Long.BYTES * entries.length;
  }

  int all() {
    return union(all, others, source == null ? 0 : union(source.all, source.others));
  }

  /** An element's label, or {@link #MISSING}. */
  int find(int fingerprint, int place) {
    boolean isPlaced = place != NOWHERE && !shuffled;
    int label = isPlaced ? get(key(fingerprint, place)) : MISSING;
    if (label == MISSING) {
      label = get(key(fingerprint, NOWHERE));
      if (label != MISSING) {
        return isPlaced ? coarse(label) : label;
      }
      return source == null ? MISSING : source.find(fingerprint, NOWHERE);
    }
    return label;
  }

  /** An element's label, or that of the {@link #others}. */
  int label(Object value, int place) {
    int label = find(fingerprint(value), place);
    return label != MISSING ? label : source == null ? others : union(others, source.others);
  }

  /** The place of the element at an index. */
  int at(int index) {
    return head + index;
  }

  synchronized void put(int fingerprint, int place, int label) {
    if (place == NOWHERE) {
      shuffled = true;
    } else if (!shuffled) {
      set(key(fingerprint, place), label);
    }
    share(key(fingerprint, NOWHERE), label);
  }

  /** Puts an element whose latest label is the likeliest, so that only earlier ones are vague. */
  synchronized void putLatest(int fingerprint, int label) {
    long key = key(fingerprint, NOWHERE);
    int known = get(key);
    shuffled = true;
    set(key, known == MISSING || known == label ? label : union(label, coarse(known)));
  }

  /** The label of what was last put at a place, or {@link #MISSING}. */
  int lastAt(int place) {
    return place == NOWHERE ? MISSING : get(key(ANY_VALUE, place));
  }

  synchronized void setLastAt(int place, int label) {
    if (place != NOWHERE) {
      set(key(ANY_VALUE, place), label);
    }
  }

  /**
   * Takes in another container's labels, each with {@code extra}.
   *
   * @param size how many elements the other has, or -1
   */
  void absorb(PickglassElements other, int size, boolean keepsPlaces, int extra) {
    if (other.source != null) {
      absorb(other.source, -1, false, extra);
    }
    long[] theirs = other.entries;
    synchronized (this) {
      isMap |= other.isMap;
      shuffled |= !keepsPlaces || other.shuffled;
      head = keepsPlaces ? other.head : head;
      // Elements that have long gone keep their entries, and must not make a copy slow.
      if (other == this || size >= 0 && theirs.length > 1024 + 64L * size) {
        others = union(others, coarse(union(other.all(), extra)));
        return;
      }
      others = union(others, other.others);
      for (long entry : theirs) {
        long key = entry >>> PickglassLabels.BITS;
        int label = union((int) entry & PickglassLabels.MASK, extra);
        if (key != 0 && (key & PLACED) == 0) {
          share(key, label);
        } else if (key != 0 && !shuffled) {
          set(key, label);
        }
      }
    }
  }

  synchronized void clear() {
    entries = new long[8];
    count = 0;
    all = 0;
    others = 0;
    head = 0;
    shuffled = false;
  }

  /** Sums up the entries of a large container, to give their memory back. */
  synchronized void shed() {
    if (entries.length > 2 * FEW) {
      sumUp(2 * FEW);
    }
  }

  private void sumUp(int slots) {
    others = union(others, coarse(all));
    entries = new long[slots];
    count = 0;
  }

  private static long key(int fingerprint, int place) {
    long mixed = ((long) place << 32 | fingerprint & 0xffff_ffffL) * 0x9E3779B97F4A7C15L;
    mixed = (mixed ^ mixed >>> 32) * 0xD6E8FEB86659FD93L;
    return mixed >>> PickglassLabels.BITS & ~PLACED | (place == NOWHERE ? 0 : PLACED) | 1;
  }

  private void share(long key, int label) {
    int known = get(key);
    if (known != label) {
      set(key, known == MISSING ? label : coarse(union(known, label)));
    }
  }

  private int get(long key) {
    long[] table = entries;
    long entry = table[slot(table, key)];
    return entry == 0 ? MISSING : (int) entry & PickglassLabels.MASK;
  }

  private void set(long key, int label) {
    all = union(all, label);
    if (count * 2 >= entries.length) {
      grow();
    }
    int slot = slot(entries, key);
    count += entries[slot] == 0 ? 1 : 0;
    entries[slot] = key << PickglassLabels.BITS | label;
  }

  private void grow() {
    if (count >= MOST || count >= FEW && !PickglassHeap.grantsTable(weight())) {
      sumUp(count >= MOST ? entries.length : 2 * FEW);
      return;
    }
    long[] larger = new long[entries.length * 2];
    for (long entry : entries) {
      if (entry != 0) {
        larger[slot(larger, entry >>> PickglassLabels.BITS)] = entry;
      }
    }
    entries = larger;
  }

  private static int slot(long[] table, long key) {
    for (int slot = (int) (key >>> 2); ; slot++) {
      long entry = table[slot & (table.length - 1)];
      if (entry == 0 || entry >>> PickglassLabels.BITS == key) {
        return slot & (table.length - 1);
      }
    }
  }
}
