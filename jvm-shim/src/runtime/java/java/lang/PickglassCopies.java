package java.lang;

import static java.lang.PickglassElements.NOWHERE;
import static java.lang.PickglassElements.fingerprint;
import static java.lang.PickglassLabels.coarse;
import static java.lang.PickglassLabels.union;

import java.lang.reflect.Array;
import java.util.Map;
import jdk.internal.misc.Unsafe;

/** The flows that move many elements at once, between arrays and containers. */
final class PickglassCopies {
  private PickglassCopies() {}

  static int finish(PickglassFrame frame, Object value) {
    int first = (frame.state & PickglassFrame.BUILT) == 0 ? 0 : 1;
    return switch (frame.flow()) {
      case PickglassModel.ARRAY_COPY -> arrayCopy(frame);
      case PickglassModel.FILL -> fill(frame);
      case PickglassModel.ADD_ALL -> addAll(frame);
      case PickglassModel.COPY -> copy(frame, first, value);
      case PickglassModel.OF -> of(frame, first, value);
      default -> ofPairs(frame, first, value);
    };
  }

  /**
   * Gives a container the labels of an array's or another container's elements, each with {@code
   * extra}.
   */
  static void pour(Object source, PickglassBox target, boolean keepsPlaces, int extra) {
    PickglassElements table = target.obtainTable();
    if (source instanceof Object[] array) {
      for (int index = 0; index < array.length; index++) {
        int label = union(PickglassArrays.load(array, index), extra);
        table.put(fingerprint(array[index]), keepsPlaces ? index : NOWHERE, label);
      }
      return;
    }
    if (PickglassKinds.nature(source) == PickglassKind.ARRAY) {
      table.others = union(table.others, coarse(PickglassArrays.all(source)), extra);
      return;
    }
    PickglassBox box = PickglassBoxes.find(source);
    PickglassBox owner = box == null ? null : box.owner();
    if (owner != null) {
      target.shape = union(target.shape, owner.shape);
      extra = union(extra, owner.whole);
      if (owner.table != null) {
        boolean isSame = keepsPlaces && box.view == PickglassBox.SAME;
        table.absorb(owner.table, PickglassContainers.count(source), isSame, extra);
      }
    }
    table.others = union(table.others, keepsPlaces ? extra : coarse(extra));
  }

  private static int arrayCopy(PickglassFrame frame) {
    int extra = union(frame.labelsFrom(0), frame.callPc());
    if (frame.count != 5) {
      return PickglassSummaries.absorb(frame);
    }
    if (frame.object(3) instanceof char[] chars) {
      // It is getChars(begin, end, chars, offset).
      int label = union(extra, frame.result, PickglassContents.shallow(frame.object(0)));
      int offset = frame.number(4);
      PickglassArrays.fill(chars, offset, offset + frame.number(2) - frame.number(1), label);
      return 0;
    }
    PickglassArrays.copy(
        frame.object(0), frame.number(1), frame.object(2), frame.number(3), frame.number(4), extra);
    return 0;
  }

  private static int fill(PickglassFrame frame) {
    Object array = frame.object(0);
    if (PickglassKinds.nature(array) != PickglassKind.ARRAY) {
      return PickglassSummaries.absorb(frame);
    }
    boolean isPart = frame.count == 4;
    int to = isPart ? frame.number(2) : Array.getLength(array);
    int label = union(frame.labelsFrom(0), frame.callPc(), frame.result);
    PickglassArrays.fill(array, isPart ? frame.number(1) : 0, to, label);
    return 0;
  }

  private static int addAll(PickglassFrame frame) {
    Object target = frame.object(0);
    Object source = frame.object(frame.count - 1);
    int extra = union(frame.labelsFrom(0), frame.callPc(), coarse(frame.result));
    if (extra == 0 && PickglassBoxes.find(source) == null) {
      return 0;
    }
    PickglassBox box = PickglassBoxes.obtain(target);
    int count = PickglassContainers.count(source);
    boolean wasEmpty = count >= 0 && count == PickglassContainers.count(target);
    boolean isAlike = target instanceof Map || wasEmpty && PickglassContainers.isOrdered(target);
    pour(source, box.owner(), isAlike && box.view == PickglassBox.SAME, extra);
    box.owner().shape = union(box.owner().shape, extra);
    return box.owner().shape;
  }

  private static int copy(PickglassFrame frame, int first, Object copy) {
    Object source = frame.object(first);
    int label = union(frame.labelsFrom(first), frame.result);
    if (first == 0 && PickglassKinds.nature(source) == PickglassKind.PROJECT) {
      copyFields(source, copy);
    }
    PickglassBox box = PickglassBoxes.find(source);
    if (box == null || copy == null || copy == source) {
      return label;
    }
    boolean isFromArray = PickglassKinds.nature(source) == PickglassKind.ARRAY;
    if (PickglassKinds.nature(copy) != PickglassKind.ARRAY) {
      PickglassBox target = PickglassBoxes.obtain(copy, PickglassContents.shallow(source));
      if (target != null) {
        pour(source, target, copy instanceof Map || PickglassContainers.isOrdered(copy), 0);
      }
    } else if (isFromArray) {
      // Arrays.copyOfRange is the one with a start.
      int from = frame.count > 2 && frame.object(2) == null ? frame.number(1) : 0;
      int length = Math.min(Array.getLength(copy), Array.getLength(source) - from);
      PickglassArrays.copy(source, from, copy, 0, length, 0);
    } else {
      boolean isPlaced = box.view == PickglassBox.SAME && PickglassContainers.isOrdered(source);
      PickglassStreams.spread(box.owner(), copy, isPlaced);
      return union(label, box.owner().shape);
    }
    return label;
  }

  /** A library that copies an object field by field does not see the shadows. */
  private static void copyFields(Object source, Object copy) {
    if (source.getClass().isInstance(copy)) {
      Unsafe unsafe = Unsafe.getUnsafe();
      for (long shadow : PickglassKinds.of(source).shadows) {
        unsafe.putInt(copy, shadow, unsafe.getInt(source, shadow));
      }
    }
  }

  private static int of(PickglassFrame frame, int first, Object container) {
    boolean isOrdered = PickglassContainers.isOrdered(container);
    if (frame.count == first + 1 && frame.object(first) instanceof Object[] array) {
      if (PickglassBoxes.find(array) != null && container != null) {
        PickglassBox box = PickglassBoxes.obtain(container);
        pour(array, box, isOrdered, 0);
      }
      return frame.label(first);
    }
    if (frame.labelsFrom(first) == 0 && PickglassContents.ofOperands(frame, first) == 0) {
      return 0;
    }
    PickglassBox box = PickglassBoxes.obtain(container);
    for (int position = first; position < frame.count; position++) {
      Object element = frame.object(position);
      if (element == null || PickglassKinds.nature(element) == PickglassKind.ARRAY) {
        // A primitive, which has no fingerprint, or an array whose elements may be meant.
        pour(element, box, true, coarse(frame.label(position)));
      }
      int place = isOrdered ? position - first : NOWHERE;
      box.obtainTable().put(fingerprint(element), place, frame.label(position));
    }
    return 0;
  }

  private static int ofPairs(PickglassFrame frame, int first, Object map) {
    if (frame.labelsFrom(first) != 0) {
      PickglassElements table = PickglassBoxes.obtain(map).obtainTable();
      for (int key = first; key + 1 < frame.count; key += 2) {
        PickglassMaps.put(
            table,
            frame.object(key),
            frame.label(key),
            frame.object(key + 1),
            frame.label(key + 1));
      }
    }
    return (frame.count - first) % 2 == 0 ? 0 : PickglassSummaries.summary(frame, null);
  }
}
