package java.lang;

import static java.lang.PickglassLabels.coarse;
import static java.lang.PickglassLabels.union;

import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import jdk.internal.misc.Unsafe;

/** Collects the labels inside an object, as library code that reads all of it would meet them. */
final class PickglassContents {
  private static final int DEEPEST = 12;
  private static final int MOST = 1 << 16;

  /** Whether to go into the project's objects. Library code mostly calls their methods instead. */
  private final boolean entersFields;

  /** How many more nested objects may be entered. It ends a walk through a cycle. */
  private int budget;

  private PickglassContents(boolean entersFields, int budget) {
    this.entersFields = entersFields;
    this.budget = budget;
  }

  /** What is in an array, a container or a builder, nested ones too. */
  static int deep(Object object) {
    int nature = PickglassKinds.nature(object);
    return nature == PickglassKind.SCALAR ? 0 : new PickglassContents(false, MOST).of(object, 0);
  }

  /** As {@link #deep}, and through the fields of the project's objects. */
  static int inspect(Object object) {
    return new PickglassContents(true, 1 << 10).of(object, 0);
  }

  /** The fields of one object, and what is in the containers that they hold. */
  static int components(Object object) {
    return object == null ? 0 : new PickglassContents(false, MOST).fields(object, 0);
  }

  /** All that an object may hold, at a cost that does not grow with it. */
  static int shallow(Object object) {
    int nature = PickglassKinds.nature(object);
    if (nature == PickglassKind.ARRAY) {
      return PickglassArrays.all(object);
    }
    PickglassBox box = nature == PickglassKind.SCALAR ? null : PickglassBoxes.owner(object);
    return box == null ? 0 : object instanceof Throwable ? box.whole : box.anything();
  }

  /** What is in a call's operands, from a position on. */
  static int ofOperands(PickglassFrame frame, int from) {
    int label = 0;
    for (int position = from; position < frame.count; position++) {
      Object operand = frame.object(position);
      label = union(label, isRange(frame, position) ? range(frame, position) : deep(operand));
    }
    return label;
  }

  static boolean isRange(PickglassFrame frame, int position) {
    Object operand = frame.object(position);
    return PickglassModel.isRanged(frame.model)
        && (operand instanceof byte[] || operand instanceof char[] || operand instanceof int[])
        && position + 2 < frame.count;
  }

  static int range(PickglassFrame frame, int position) {
    int offset = frame.number(position + 1);
    return PickglassArrays.range(
        frame.object(position), offset, offset + frame.number(position + 2));
  }

  private int of(Object object, int depth) {
    int nature = PickglassKinds.nature(object);
    if (nature == PickglassKind.SCALAR) {
      return 0;
    }
    if (depth > DEEPEST || --budget < 0) {
      return coarse(shallow(object));
    }
    if (nature == PickglassKind.ARRAY) {
      int label = PickglassArrays.all(object);
      if (object instanceof Object[] elements && !(object instanceof String[])) {
        for (Object element : elements) {
          label = union(label, of(element, depth + 1));
        }
      }
      return label;
    }
    PickglassBox box = PickglassBoxes.find(object);
    if (nature == PickglassKind.WALKABLE) {
      return container(object, box, depth);
    }
    int label = nature == PickglassKind.PROJECT && entersFields ? fields(object, depth) : 0;
    return union(label, other(object, box, depth));
  }

  private int other(Object object, PickglassBox box, int depth) {
    if (object instanceof Optional<?> optional) {
      return of(optional.orElse(null), depth + 1);
    }
    if (object instanceof Throwable) {
      return box == null ? 0 : box.whole;
    }
    if (box == null) {
      return 0;
    }
    PickglassBox owner = box.owner();
    if (object.getClass() == AtomicReference.class) {
      Object held = ((AtomicReference<?>) object).get();
      return union(PickglassContainers.element(box, held, 0), of(held, depth + 1));
    }
    if (object instanceof Map.Entry<?, ?> entry && PickglassMaps.isPlain(entry, owner)) {
      return entry(entry.getKey(), entry.getValue(), owner.table, depth);
    }
    Object wrapped = owner.get();
    if (box.view == PickglassBox.SAME && PickglassKinds.nature(wrapped) == PickglassKind.WALKABLE) {
      return container(wrapped, owner, depth);
    }
    return owner.anything();
  }

  private int container(Object container, PickglassBox box, int depth) {
    PickglassBox owner = box == null ? null : box.owner();
    PickglassElements table = owner == null ? null : owner.table;
    int label = owner == null ? 0 : union(owner.whole, owner.shape);
    try {
      if (container instanceof Map<?, ?> map) {
        for (Map.Entry<?, ?> entry : map.entrySet()) {
          label = union(label, entry(entry.getKey(), entry.getValue(), table, depth));
        }
        return label;
      }
      int index = 0;
      for (Object element : (Collection<?>) container) {
        if (table != null && table.isMap && element instanceof Map.Entry<?, ?> entry) {
          label = union(label, entry(entry.getKey(), entry.getValue(), table, depth));
        } else {
          int own = table == null ? 0 : table.label(element, place(container, box, index++));
          label = union(label, own, of(element, depth + 1));
        }
      }
      return label;
    } catch (RuntimeException changedMeanwhile) {
      return owner == null ? label : union(label, owner.anything());
    }
  }

  private static int place(Object container, PickglassBox box, int index) {
    if (box.view == PickglassBox.KEYS) {
      return PickglassElements.KEY;
    }
    return box.view == PickglassBox.SAME && PickglassContainers.isOrdered(container)
        ? box.owner().table.at(index)
        : PickglassElements.NOWHERE;
  }

  private int entry(Object key, Object value, PickglassElements table, int depth) {
    int inside = union(of(key, depth + 1), of(value, depth + 1));
    if (table == null) {
      return inside;
    }
    int own = table.label(value, PickglassElements.placeOf(key));
    return union(inside, own, table.label(key, PickglassElements.KEY));
  }

  private int fields(Object object, int depth) {
    PickglassKind kind = PickglassKinds.of(object);
    Unsafe unsafe = Unsafe.getUnsafe();
    int label = 0;
    for (int index = 0; index < kind.shadows.length; index++) {
      label = union(label, unsafe.getInt(object, kind.shadows[index]));
      if (kind.references[index] >= 0) {
        label = union(label, of(unsafe.getReference(object, kind.references[index]), depth + 1));
      }
    }
    return label;
  }
}
