package java.lang;

import static java.lang.PickglassElements.MISSING;
import static java.lang.PickglassElements.NOWHERE;
import static java.lang.PickglassElements.fingerprint;
import static java.lang.PickglassLabels.coarse;
import static java.lang.PickglassLabels.union;

import java.lang.reflect.Array;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.stream.BaseStream;

/**
 * The flows that hand elements to callbacks: streams, {@code forEach} and their kin.
 *
 * <p>All the stages of a stream share one box, its pool. It holds the labels of the source's
 * elements and of whatever a callback has returned, and the next callback finds its parameter's
 * label there.
 */
final class PickglassStreams {
  private PickglassStreams() {}

  static void start(PickglassFrame frame) {
    Object subject = frame.object(0);
    PickglassBox box = PickglassBoxes.owner(subject);
    if (subject instanceof BaseStream<?, ?> stream) {
      frame.pool = box == null ? new PickglassBox(null) : box;
      if (PickglassKinds.nature(stream) == PickglassKind.OTHER
          && stream.getClass().getClassLoader0() == null
          && stream.isParallel()) {
        PickglassHandoffs.share(frame);
      }
    } else {
      frame.pool = new PickglassBox(null);
      feed(frame.pool, subject);
    }
  }

  static int finish(PickglassFrame frame, Object value) {
    int label = union(frame.labelsFrom(0), frame.result);
    return switch (frame.flow()) {
      case PickglassModel.STREAM -> union(label, open(frame, value));
      case PickglassModel.STAGE -> union(label, stage(frame, value));
      case PickglassModel.EACH -> union(label, each(frame, label));
      default -> union(label, collect(frame, value));
    };
  }

  /** The label with which a value is in a box, or {@code MISSING}. */
  static int find(PickglassBox box, Object value) {
    if (box.elements != null && box.get() instanceof Object[] array && array.length <= 64) {
      for (int index = 0; index < array.length; index++) {
        if (array[index] == value) {
          return box.elements[index];
        }
      }
    }
    int label = box.table == null ? MISSING : box.table.find(fingerprint(value), NOWHERE);
    if (label == MISSING) {
      return PickglassMaps.showEntry(box, value) ? box.whole : MISSING;
    }
    return union(label, box.whole);
  }

  /** A callback has returned a reference. */
  static void returned(PickglassBox pool, Object value, int label) {
    if (value instanceof BaseStream) {
      PickglassCopies.pour(value, pool, false, label);
    } else {
      pool.obtainTable().put(fingerprint(value), NOWHERE, label);
    }
  }

  /** Labels an array that has been filled from a container. */
  static void spread(PickglassBox from, Object array, boolean isPlaced) {
    if (!(array instanceof Object[] elements)) {
      PickglassArrays.fill(array, 0, Array.getLength(array), coarse(from.anything()));
      return;
    }
    for (int index = 0; index < elements.length; index++) {
      int place = isPlaced && from.table != null ? from.table.at(index) : NOWHERE;
      PickglassArrays.store(
          array, index, PickglassContainers.element(from, elements[index], place));
    }
  }

  /** Follows a call on a lambda that ran no probed method: a reference to a library's. */
  static int bound(PickglassFrame frame, Object value) {
    PickglassBox box = PickglassBoxes.find(frame.object(0));
    if (box != null && box.view == PickglassBox.PURE) {
      return union(frame.labelsFrom(0), frame.result, PickglassContents.ofOperands(frame, 1));
    }
    if (box != null && box.view == PickglassBox.BOUND) {
      PickglassBox owner = box.owner();
      int given = union(frame.labelsFrom(1), frame.callPc());
      if (frame.count > 1 && isContainer(owner.get())) {
        Object element = frame.object(frame.count - 1);
        owner.obtainTable().put(fingerprint(element), NOWHERE, coarse(given));
        owner.shape = union(owner.shape, frame.callPc());
      } else if (frame.count > 1) {
        owner.mix(coarse(given));
      }
    }
    return PickglassSummaries.summary(frame, value);
  }

  private static boolean isContainer(Object object) {
    return object instanceof Collection || object instanceof Map;
  }

  /** Makes an array's or a container's elements those of a pool. */
  private static void feed(PickglassBox pool, Object source) {
    PickglassBox box =
        PickglassKinds.nature(source) == PickglassKind.SCALAR ? null : PickglassBoxes.owner(source);
    if (box == null) {
      return;
    }
    if (box.table == null || box.table.source != null || pool.obtainTable().source != null) {
      PickglassCopies.pour(source, pool, false, 0);
    } else {
      pool.table.source = box.table;
      pool.table.isMap = box.table.isMap;
      pool.shape = union(pool.shape, box.shape);
      pool.mix(box.whole);
    }
  }

  private static int open(PickglassFrame frame, Object stream) {
    for (int position = 0; position < frame.count && stream != null; position++) {
      Object source = frame.object(position);
      PickglassBox pool = PickglassBoxes.obtain(stream, PickglassContents.shallow(source));
      if (pool != null) {
        feed(pool, source);
      }
    }
    return 0;
  }

  private static int stage(PickglassFrame frame, Object next) {
    PickglassBox pool = PickglassBoxes.find(frame.object(0));
    int read = PickglassContents.ofOperands(frame, 1);
    if (pool != null && next != null && next != frame.object(0)) {
      PickglassBoxes.obtain(next).show(pool, PickglassBox.PART);
    }
    return coarse(read);
  }

  private static int each(PickglassFrame frame, int label) {
    PickglassBox pool = frame.pool;
    for (int position = 1; position < frame.count; position++) {
      PickglassBox box = PickglassBoxes.find(frame.object(position));
      if (box != null && box.view == PickglassBox.BOUND) {
        receive(box.owner(), pool, union(label, frame.callPc()));
      }
    }
    boolean isSeen = frame.count == 1 || (frame.state & PickglassFrame.CALLED_BACK) != 0;
    return isSeen ? union(pool.shape, pool.whole) : pool.anything();
  }

  /** A reference such as {@code list::add} has been given each element of a pool. */
  private static void receive(PickglassBox target, PickglassBox pool, int control) {
    if (isContainer(target.get())) {
      drain(pool, target, control);
    } else {
      target.mix(coarse(union(pool.anything(), control)));
    }
  }

  private static void drain(PickglassBox pool, PickglassBox target, int extra) {
    PickglassElements table = target.obtainTable();
    if (pool.table != null) {
      table.absorb(pool.table, -1, false, union(pool.whole, extra));
    }
    // An element that no callback returned has been made by a library from those in the pool.
    table.others = union(table.others, coarse(union(pool.anything(), extra)));
    table.isMap = target.get() instanceof Map || table.isMap;
    target.shape = union(target.shape, pool.shape, extra);
  }

  private static int collect(PickglassFrame frame, Object value) {
    PickglassBox pool = frame.pool;
    Object single = value instanceof Optional<?> optional ? optional.orElse(null) : value;
    int label = single == null ? MISSING : find(pool, single);
    if (label != MISSING) {
      return union(label, pool.shape);
    }
    if (PickglassKinds.nature(value) == PickglassKind.ARRAY) {
      if (pool.table != null) {
        pool.table.others = union(pool.table.others, coarse(pool.anything()));
      }
      spread(pool, value, false);
    } else if (value instanceof Iterator || value instanceof java.util.Spliterator) {
      PickglassBoxes.obtain(value).show(pool, PickglassBox.PART);
    } else if (isContainer(value)) {
      drain(pool, PickglassBoxes.obtain(value), 0);
    } else {
      return pool.anything();
    }
    return pool.shape;
  }
}
