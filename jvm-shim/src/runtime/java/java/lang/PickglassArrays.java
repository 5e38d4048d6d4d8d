package java.lang;

import static java.lang.PickglassLabels.coarse;
import static java.lang.PickglassLabels.union;

import java.lang.reflect.Array;
import java.util.Arrays;
import jdk.internal.vm.annotation.DontInline;

/**
 * The labels of array elements. Not an API. Probes run before the access, so they must put up with
 * a null array or a wrong index and leave the exception to the JVM.
 */
public final class PickglassArrays {
  /** A longer array has one approximate label for all its elements. */
  private static final int LONGEST = 1 << 20;

  /** What {@link PickglassBox#cursor} is for an array whose {@code shape} sums up its elements. */
  private static final int SUMMED = 1;

  private PickglassArrays() {}

  /** The label of an element. */
  public static int load(Object array, int index) {
    PickglassBox box = PickglassBoxes.find(array);
    if (box == null) {
      return 0;
    }
    int[] elements = box.elements;
    return elements == null || index < 0 || index >= elements.length ? box.whole : elements[index];
  }

  /** Labels an element. */
  public static void store(Object array, int index, int label) {
    PickglassBox box = PickglassBoxes.find(array);
    int[] elements = box == null ? null : box.elements;
    if (elements != null && index >= 0 && index < elements.length) {
      elements[index] = label;
      box.cursor = 0;
    } else if (label != 0) {
      fill(array, index, index + 1, label);
    }
  }

  /** Gives a range one label, as far as the array reaches. */
  @DontInline
  static void fill(Object array, int from, int to, int label) {
    int[] elements = writable(array, label);
    if (elements != null && from >= 0 && from < Math.min(to, elements.length)) {
      Arrays.fill(elements, from, Math.min(to, elements.length), label);
    }
  }

  /** Adds to the labels of a range. */
  static void mix(Object array, int from, int to, int label) {
    int[] elements = label == 0 ? null : writable(array, label);
    int known = 0;
    int mixed = label;
    for (int at = Math.max(0, from); elements != null && at < Math.min(to, elements.length); at++) {
      if (elements[at] != known) {
        known = elements[at];
        mixed = union(known, label);
      }
      elements[at] = mixed;
    }
  }

  /** Follows a copy that has succeeded. Each copied element's label gains {@code extra}. */
  static void copy(Object source, int from, Object target, int to, int length, int extra) {
    PickglassBox box = PickglassBoxes.find(source);
    int[] labels = box == null ? null : box.elements;
    if (length <= 0) {
      return;
    }
    if (labels == null) {
      fill(target, to, to + length, union(box == null ? 0 : box.whole, extra));
      return;
    }
    PickglassBox copy = PickglassBoxes.find(target);
    if (copy == null) {
      copy = PickglassBoxes.obtain(target, union(range(source, from, from + length), extra));
    }
    if (copy == null) {
      return;
    }
    int[] elements = writable(target, MAYBE_LABELLED);
    if (elements == null) {
      copy.mix(coarse(union(range(source, from, from + length), extra)));
    } else if (from >= 0 && length <= labels.length - from && length <= elements.length - to) {
      System.arraycopy(labels, from, elements, to, length);
      mix(target, to, to + length, extra);
    }
  }

  /** The labels of all elements. */
  static int all(Object array) {
    PickglassBox box = PickglassBoxes.find(array);
    if (box == null || box.elements == null) {
      return box == null ? 0 : box.whole;
    }
    if (box.cursor != SUMMED) {
      box.shape = range(array, 0, box.elements.length);
      box.cursor = SUMMED;
    }
    return box.shape;
  }

  static int range(Object array, int from, int to) {
    PickglassBox box = PickglassBoxes.find(array);
    if (box == null || box.elements == null) {
      return box == null ? 0 : box.whole;
    }
    int[] elements = box.elements;
    int all = 0;
    int last = 0;
    for (int at = Math.max(0, from); at < Math.min(to, elements.length); at++) {
      if (elements[at] != last) {
        last = elements[at];
        all = union(all, last);
      }
    }
    return all;
  }

  /** Stands for labels that the caller will store itself. */
  private static final int MAYBE_LABELLED = -1;

  /**
   * The array's labels, ready to be changed. Null if there is no need for them, or no room: then
   * {@code label} has been added to all its elements.
   */
  private static int[] writable(Object array, int label) {
    PickglassBox box =
        label == MAYBE_LABELLED
            ? PickglassBoxes.find(array)
            : PickglassBoxes.obtain(array, array == null ? 0 : label);
    if (box == null) {
      return null;
    }
    box.cursor = 0;
    if (box.elements == null && box.whole == 0 && label != 0) {
      allocate(box, Array.getLength(array));
    }
    if (box.elements == null && label != MAYBE_LABELLED) {
      box.mix(coarse(label));
    }
    return box.elements;
  }

  private static void allocate(PickglassBox box, int length) {
    if (length > LONGEST || length > 64 && !PickglassHeap.grantsArray(4L * length)) {
      return;
    }
    try {
      int[] elements = new int[length];
      synchronized (box) {
        box.elements = box.elements == null ? elements : box.elements;
      }
    } catch (OutOfMemoryError full) {
      // The array gets one label, as a longer one would.
      return;
    }
  }
}
