package java.lang;

import static java.lang.PickglassLabels.coarse;
import static java.lang.PickglassLabels.union;

import java.lang.ref.WeakReference;

/** The labels inside an object that has no shadow fields: an array, or a library's object. */
final class PickglassBox extends WeakReference<Object> {
  // How a view shows its owner's elements.
  /** Each in its place. */
  static final byte SAME = 0;

  /** In no known place. */
  static final byte PART = 1;

  /** The keys of a map. */
  static final byte KEYS = 2;

  /** One after another, in their places. */
  static final byte CURSOR = 3;

  /** It is a method reference whose receiver is the owner. */
  static final byte BOUND = 4;

  /** It is a reference to a pure method, and no view. */
  static final byte PURE = 5;

  final int hash;

  /** The box that this is a view of, or null. It is never a view itself. */
  PickglassBox viewed;

  byte view;

  /** How many elements a {@link #CURSOR} has given. */
  int cursor;

  /** What every read depends on, such as a builder's text. For an exception, its message. */
  int whole;

  /** What decided how many elements there are. For an exception, what decided to throw it. */
  int shape;

  /** An array's labels, or null while they are all in {@link #whole}. */
  int[] elements;

  /** A container's labels, or null. */
  PickglassElements table;

  PickglassBox(Object object) {
    super(object);
    hash = System.identityHashCode(object);
  }

  PickglassBox owner() {
    PickglassBox other = viewed;
    return other == null ? this : other;
  }

  synchronized PickglassElements obtainTable() {
    if (table == null) {
      table = new PickglassElements();
    }
    return table;
  }

  /** Makes this a view of what another box shows. */
  void show(PickglassBox other, byte how) {
    if (other.owner() != this) {
      viewed = other.owner();
      view = how == PART || how == BOUND || other.view == SAME ? how : other.view;
    }
  }

  /** Adds to {@link #whole}. */
  void mix(int label) {
    if (label != 0) {
      synchronized (this) {
        whole = union(whole, label);
      }
    }
  }

  /** All that a container may hold, without going through it. */
  int anything() {
    return union(whole, shape, table == null ? 0 : coarse(table.all()));
  }

  long weight() {
    return (elements == null ? 0 : 4L * elements.length) + (table == null ? 0 : table.weight());
  }
}
