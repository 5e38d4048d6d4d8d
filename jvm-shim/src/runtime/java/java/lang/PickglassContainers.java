package java.lang;

import static java.lang.PickglassElements.MISSING;
import static java.lang.PickglassElements.NOWHERE;
import static java.lang.PickglassElements.fingerprint;
import static java.lang.PickglassLabels.coarse;
import static java.lang.PickglassLabels.union;

import java.lang.reflect.Array;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The flows that put one element into a container or take one out, and those that make views. */
final class PickglassContainers {
  private PickglassContainers() {}

  /** Whether its elements keep the order in which they were put. */
  static boolean isOrdered(Object container) {
    return container instanceof List || container instanceof Deque;
  }

  /** How many elements it has, or -1 if asking could run the program's code or take long. */
  static int count(Object container) {
    int nature = PickglassKinds.nature(container);
    if (nature == PickglassKind.ARRAY) {
      return Array.getLength(container);
    }
    if (nature != PickglassKind.WALKABLE
        || container instanceof java.util.Queue
            && container.getClass().getName().startsWith("java.util.concurrent.")) {
      return -1;
    }
    try {
      return container instanceof Map<?, ?> map ? map.size() : ((Collection<?>) container).size();
    } catch (RuntimeException staleView) {
      return -1;
    }
  }

  /** What decided how many elements it has. */
  static int size(Object container) {
    int nature = PickglassKinds.nature(container);
    PickglassBox box = nature <= PickglassKind.ARRAY ? null : PickglassBoxes.owner(container);
    if (box == null || container instanceof Throwable) {
      return 0;
    }
    return box.table == null ? union(box.shape, coarse(box.whole)) : box.shape;
  }

  static void start(PickglassFrame frame) {
    Object container = frame.object(0);
    switch (frame.flow()) {
      case PickglassModel.ADD -> add(frame, container, count(container));
      case PickglassModel.ADD_FIRST -> add(frame, container, 0);
      case PickglassModel.INSERT -> add(frame, container, frame.number(1));
      case PickglassModel.SET -> set(frame, container);
      case PickglassModel.PUT -> PickglassMaps.put(frame, container);
      default -> {}
    }
  }

  static int finish(PickglassFrame frame, Object value) {
    Object container = frame.object(0);
    int flow = frame.flow();
    if (flow >= PickglassModel.WRAP && flow <= PickglassModel.ITERATE) {
      return view(frame, container, value);
    }
    if (flow == PickglassModel.COMPUTE) {
      return PickglassMaps.computed(frame, container, value);
    }
    if (PickglassKinds.nature(container) == PickglassKind.ARRAY) {
      return ofArray(frame, container);
    }
    if (flow == PickglassModel.ELEMENT && frame.count == 1 && frame.result != 0) {
      // A holder has asked a callback for its first value.
      PickglassBoxes.obtain(container)
          .owner()
          .obtainTable()
          .put(fingerprint(value), 0, frame.result);
    }
    PickglassBox box = PickglassBoxes.find(container);
    if (box == null && removesOrMoves(flow)) {
      box = changed(container, cause(frame));
    }
    // Only the key or index counts among the operands, not what is stored or given as a default.
    boolean isStored =
        flow <= PickglassModel.INSERT || flow == PickglassModel.SET && frame.count == 2;
    int asked = isStored ? 0 : frame.label(1);
    if (flow == PickglassModel.ELEMENT && frame.count == 3 && value == frame.object(2)) {
      asked = union(asked, frame.label(2));
    }
    int label =
        union(frame.label(0), asked, isForwarded(frame) ? frame.result : coarse(frame.result));
    return box == null ? label : union(label, read(frame, box, value));
  }

  private static boolean removesOrMoves(int flow) {
    return flow == PickglassModel.REMOVE
        || flow == PickglassModel.CLEAR
        || flow == PickglassModel.REORDER
        || flow == PickglassModel.TAKE_FIRST
        || flow == PickglassModel.TAKE_LAST;
  }

  /** What decided which elements moved or went: the other operands, and any callbacks. */
  private static int cause(PickglassFrame frame) {
    int given = union(frame.labelsFrom(1), PickglassContents.ofOperands(frame, 1));
    return union(frame.result, frame.callPc(), given);
  }

  /** The box that is to take the label of a change, or null. */
  private static PickglassBox changed(Object container, int label) {
    if ((container instanceof Iterator || container instanceof Map.Entry)
        && PickglassRations.isOutOfTies()
        && PickglassBoxes.find(container) == null) {
      PickglassChecks.refuse(label);
      return null;
    }
    return PickglassBoxes.obtain(container, label);
  }

  private static boolean isForwarded(PickglassFrame frame) {
    return (frame.state & PickglassFrame.FORWARDED) != 0;
  }

  private static int read(PickglassFrame frame, PickglassBox box, Object value) {
    PickglassBox owner = box.owner();
    Object container = frame.object(0);
    return switch (frame.flow()) {
      case PickglassModel.SIZE -> size(container);
      case PickglassModel.ADD, PickglassModel.ADD_FIRST, PickglassModel.INSERT ->
          container instanceof Set ? union(owner.shape, frame.labelsFrom(1)) : 0;
      case PickglassModel.SET, PickglassModel.PUT -> element(box, value, asked(frame, box));
      case PickglassModel.ELEMENT ->
          union(element(box, value, asked(frame, box)), key(frame, owner));
      case PickglassModel.PEEK_FIRST -> element(box, value, place(box, 0));
      case PickglassModel.PEEK_LAST -> element(box, value, last(box, -1));
      case PickglassModel.TAKE_FIRST -> take(frame, box, value, 0);
      case PickglassModel.TAKE_LAST -> take(frame, box, value, count(owner.get()));
      case PickglassModel.REMOVE -> remove(frame, box, value);
      case PickglassModel.SEARCH -> search(box, frame.object(1));
      case PickglassModel.CLEAR -> clear(frame, box);
      case PickglassModel.REORDER -> reorder(frame, owner);
      case PickglassModel.NEXT -> element(box, value, next(box));
      case PickglassModel.ENTRY_KEY -> element(box, value, PickglassElements.KEY);
      default -> element(box, value, PickglassMaps.placeOfValue(container, owner));
    };
  }

  /** {@code Array.get} and its kin, and the methods of {@code Arrays}. */
  private static int ofArray(PickglassFrame frame, Object array) {
    return switch (frame.flow()) {
      case PickglassModel.ELEMENT ->
          union(frame.labelsFrom(0), PickglassArrays.load(array, frame.number(1)));
      case PickglassModel.SET -> 0;
      case PickglassModel.REORDER -> {
        int all = coarse(union(PickglassArrays.all(array), frame.result));
        PickglassArrays.fill(array, 0, Array.getLength(array), all);
        yield 0;
      }
      default -> PickglassSummaries.summary(frame, null);
    };
  }

  /** The label of an element that has come out of a container. */
  static int element(PickglassBox box, Object value, int place) {
    PickglassBox owner = box.owner();
    PickglassElements table = owner.table;
    if (table == null) {
      PickglassMaps.showEntry(owner, value);
      return value == null ? union(owner.whole, owner.shape) : owner.whole;
    }
    int label = table.find(fingerprint(value), place);
    if (label == MISSING && !PickglassMaps.showEntry(owner, value)) {
      label = value == null ? union(owner.shape, table.others) : table.label(value, place);
    }
    return union(owner.whole, Math.max(0, label));
  }

  /** Finding a value in a map rests on the key that it was put under. */
  private static int key(PickglassFrame frame, PickglassBox owner) {
    PickglassElements table = owner.table;
    if (table == null || !table.isMap || frame.count < 2) {
      return 0;
    }
    return Math.max(0, table.find(fingerprint(frame.object(1)), PickglassElements.KEY));
  }

  /** The place that the call's second operand names. */
  private static int asked(PickglassFrame frame, PickglassBox box) {
    if (frame.count == 1
        || frame.flow() == PickglassModel.SET && !PickglassModel.isIndexed(frame.model)) {
      return box.view == PickglassBox.SAME ? 0 : NOWHERE;
    }
    return PickglassModel.isIndexed(frame.model)
        ? place(box, frame.number(1))
        : PickglassElements.placeOf(frame.object(1));
  }

  private static int place(PickglassBox box, int index) {
    PickglassElements table = box.owner().table;
    boolean isKnown = table != null && index >= 0 && box.view == PickglassBox.SAME;
    return isKnown ? table.at(index) : NOWHERE;
  }

  private static int last(PickglassBox box, int offset) {
    int count = count(box.owner().get());
    return count < 0 ? NOWHERE : place(box, count + offset);
  }

  private static int next(PickglassBox box) {
    PickglassElements table = box.owner().table;
    if (box.view == PickglassBox.CURSOR && table != null) {
      return table.at(box.cursor++);
    }
    return box.view == PickglassBox.KEYS ? PickglassElements.KEY : NOWHERE;
  }

  private static void add(PickglassFrame frame, Object container, int index) {
    int control = union(frame.callPc(), frame.label(0));
    int label = union(frame.labelsFrom(1), control);
    PickglassBox box = changed(container, label);
    if (box == null) {
      return;
    }
    PickglassBox owner = box.owner();
    PickglassElements table = owner.obtainTable();
    int count = box == owner && isOrdered(container) ? count(container) : -1;
    int fingerprint = fingerprint(frame.object(frame.flow() == PickglassModel.INSERT ? 2 : 1));
    if (container instanceof Set) {
      control = union(control, PickglassMaps.collision(table, fingerprint, label));
    }
    if (count < 0 || index != 0 && index != count) {
      table.put(fingerprint, NOWHERE, label);
    } else {
      table.head -= index == count ? 0 : 1;
      table.put(fingerprint, table.at(index), label);
    }
    owner.shape = union(owner.shape, control);
  }

  private static void set(PickglassFrame frame, Object container) {
    int label = union(frame.labelsFrom(0), frame.callPc());
    if (PickglassKinds.nature(container) == PickglassKind.ARRAY) {
      PickglassArrays.store(container, frame.number(1), label);
      return;
    }
    PickglassBox box = changed(container, label);
    if (box != null) {
      PickglassElements table = box.owner().obtainTable();
      table.isMap |= box.owner().get() instanceof Map;
      int place = box.view == PickglassBox.SAME ? 0 : NOWHERE;
      place = PickglassModel.isIndexed(frame.model) ? place(box, frame.number(1)) : place;
      table.put(fingerprint(frame.object(frame.count - 1)), place, label);
    }
  }

  /** An element has been taken from this index. */
  private static int take(PickglassFrame frame, PickglassBox box, Object value, int index) {
    PickglassBox owner = box.owner();
    int label = element(box, value, place(box, index));
    int count = count(owner.get());
    owner.shape = union(owner.shape, frame.callPc());
    if (owner.table != null && index != count && (index != 0 || box != owner)) {
      owner.table.shuffled = true;
    } else if (owner.table != null && index == 0 && value != null) {
      owner.table.head++;
    }
    return label;
  }

  private static int remove(PickglassFrame frame, PickglassBox box, Object value) {
    PickglassBox owner = box.owner();
    boolean isIndexed = PickglassModel.isIndexed(frame.model);
    int found = isIndexed ? take(frame, box, value, frame.number(1)) : search(box, frame.object(1));
    if (isOrdered(frame.object(0))) {
      // Which element went decides where the others are.
      owner.mix(coarse(frame.label(1)));
    }
    if (isIndexed) {
      return found;
    }
    boolean isMap = frame.object(0) instanceof Map;
    owner.shape = union(owner.shape, frame.callPc(), frame.count > 1 ? frame.label(1) : 0);
    if (owner.table != null && !owner.table.isMap) {
      owner.table.shuffled = true;
    }
    return isMap && value != null ? element(box, value, asked(frame, box)) : found;
  }

  /** Whether a value is there depends on the element that equals it or, failing that, on all. */
  private static int search(PickglassBox box, Object value) {
    PickglassBox owner = box.owner();
    int label = owner.table == null ? MISSING : owner.table.find(fingerprint(value), NOWHERE);
    return label == MISSING ? owner.anything() : union(label, owner.whole);
  }

  private static int clear(PickglassFrame frame, PickglassBox box) {
    PickglassBox owner = box.owner();
    if (box != owner) {
      return reorder(frame, owner);
    }
    owner.whole = 0;
    owner.shape = frame.callPc();
    if (owner.table != null) {
      owner.table.clear();
    }
    return 0;
  }

  private static int reorder(PickglassFrame frame, PickglassBox owner) {
    int cause = cause(frame);
    owner.shape = union(owner.shape, coarse(cause));
    owner.mix(coarse(cause));
    if (owner.table != null) {
      owner.table.shuffled = true;
    }
    return owner.anything();
  }

  private static int view(PickglassFrame frame, Object container, Object view) {
    int flow = frame.flow();
    // A view may show elements that are yet to come. An iterator seldom changes its container.
    boolean isLasting =
        container != null && (flow != PickglassModel.ITERATE || PickglassRations.grantsTie());
    PickglassBox box =
        isLasting ? PickglassBoxes.obtain(container) : PickglassBoxes.find(container);
    if (box != null && view != null && view != container) {
      byte how =
          switch (flow) {
            case PickglassModel.WRAP -> PickglassBox.SAME;
            case PickglassModel.KEYS -> PickglassBox.KEYS;
            case PickglassModel.ITERATE ->
                isOrdered(container) ? PickglassBox.CURSOR : PickglassBox.SAME;
            default -> PickglassBox.PART;
          };
      PickglassBox shown =
          isLasting
              ? PickglassBoxes.obtain(view)
              : PickglassBoxes.obtain(view, box.owner().anything());
      if (shown != null) {
        shown.show(box, how);
      }
    }
    return union(frame.labelsFrom(0), frame.result);
  }
}
