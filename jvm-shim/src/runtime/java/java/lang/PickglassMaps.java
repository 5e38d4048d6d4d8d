package java.lang;

import static java.lang.PickglassElements.MISSING;
import static java.lang.PickglassElements.NOWHERE;
import static java.lang.PickglassElements.fingerprint;
import static java.lang.PickglassLabels.union;

import java.util.Map;

/** The flows that are particular to maps and their entries. */
final class PickglassMaps {
  private PickglassMaps() {}

  static void put(PickglassFrame frame, Object map) {
    store(frame, map, frame.object(frame.count - 1), frame.label(frame.count - 1));
  }

  /** Follows {@code computeIfAbsent}, {@code merge} and their kin, which return what they store. */
  static int computed(PickglassFrame frame, Object map, Object value) {
    PickglassBox box = PickglassBoxes.owner(map);
    PickglassElements table = box == null ? null : box.table;
    int place = PickglassElements.placeOf(frame.object(1));
    int label = union(frame.labelsFrom(2), frame.result);
    boolean isMerge = frame.count > 3;
    if (table != null && (isMerge || (frame.state & PickglassFrame.CALLED_BACK) == 0)) {
      int old = table.lastAt(place);
      label = union(label, old == MISSING && place == NOWHERE ? box.anything() : Math.max(0, old));
    }
    store(frame, map, value, label);
    return union(label, frame.label(0), frame.label(1));
  }

  /** Labels a key and its value. */
  static void put(PickglassElements table, Object key, int keyLabel, Object value, int label) {
    int place = PickglassElements.placeOf(key);
    table.isMap = true;
    table.put(fingerprint(key), PickglassElements.KEY, keyLabel);
    table.put(fingerprint(value), place, label);
    table.setLastAt(place, label);
  }

  /** Two equal keys make one element, so then their values decide the size. */
  static int collision(PickglassElements table, int fingerprint, int label) {
    int known = table.find(fingerprint, NOWHERE);
    return known == MISSING ? 0 : PickglassLabels.coarse(union(known, label));
  }

  /** Makes a value a view of a map if it is one of the map's entries, and says whether it is. */
  static boolean showEntry(PickglassBox owner, Object value) {
    if (!(value instanceof Map.Entry)) {
      return false;
    }
    boolean isShown =
        owner.table != null && owner.table.isMap
            || owner.get() instanceof Map && PickglassRations.grantsTie();
    if (isShown) {
      PickglassBoxes.obtain(value).show(owner, PickglassBox.PART);
    }
    return isShown;
  }

  /** The place of an entry's value. */
  static int placeOfValue(Object object, PickglassBox owner) {
    return object instanceof Map.Entry<?, ?> entry && isPlain(entry, owner)
        ? PickglassElements.placeOf(entry.getKey())
        : NOWHERE;
  }

  /** Whether an entry can be read without running the program's code. */
  static boolean isPlain(Map.Entry<?, ?> entry, PickglassBox owner) {
    String name = entry.getClass().getName();
    return name.startsWith("java.util.")
        && !name.startsWith("java.util.IdentityHashMap")
        && !name.startsWith("java.util.EnumMap")
        && (!name.startsWith("java.util.Collections$")
            || PickglassKinds.nature(owner.get()) == PickglassKind.WALKABLE);
  }

  private static void store(PickglassFrame frame, Object map, Object value, int valueLabel) {
    int control = union(frame.callPc(), frame.label(0));
    int keyLabel = union(frame.label(1), control);
    int label = union(valueLabel, control);
    PickglassBox box = PickglassBoxes.obtain(map, union(label, keyLabel));
    if (box != null) {
      PickglassBox owner = box.owner();
      put(owner.obtainTable(), frame.object(1), keyLabel, value, label);
      owner.shape = union(owner.shape, control);
    }
  }
}
