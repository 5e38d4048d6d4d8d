package java.lang;

import static java.lang.PickglassLabels.coarse;
import static java.lang.PickglassLabels.union;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.Stable;

/**
 * The labels of static fields, of other classes' fields, and of fields reached by reflection. Not
 * an API. A class reads and writes the shadows of its own fields itself.
 */
public final class PickglassFields extends ClassValue<Map<String, Long>> {
  /** A shadow is named with one of these and its field's name, which cannot begin with a digit. */
  private static final String PRIMITIVE = PickglassShadows.PREFIX + "0";

  private static final String REFERENCE = PickglassShadows.PREFIX + "1";

  /** The offset of a library's field, whose labels are summed up in its object's box. */
  private static final int NO_SHADOW = -1;

  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long CELLS = PickglassTaint.addresses[1];

  /** For each link its shadow's offset, or zero until it first runs. The JIT folds the lookup. */
  private static final int PAGE_BITS = 10;

  @Stable private static final int[][] OFFSETS = new int[1 << 12][];

  /** By a declared field's name: its shadow's offset, or its cell if it is static. */
  private static final PickglassFields REFLECTED = new PickglassFields();

  private PickglassFields() {}

  @Override
  protected Map<String, Long> computeValue(Class<?> type) {
    return new ConcurrentHashMap<>();
  }

  /** The label of a static field. */
  public static int getStatic(int cell) {
    return UNSAFE.getInt(null, CELLS + 4L * cell);
  }

  /** Labels a static field. */
  public static void putStatic(int label, int cell) {
    UNSAFE.putInt(null, CELLS + 4L * cell, label);
  }

  /** The label of a field that has just been read. */
  public static int get(Object receiver, int link) {
    int offset = offset(receiver, link);
    if (offset != NO_SHADOW) {
      return UNSAFE.getInt(receiver, (long) offset);
    }
    PickglassBox box = PickglassBoxes.owner(receiver);
    return box == null ? 0 : coarse(box.anything());
  }

  /** Labels a field that is about to be written, unless the receiver is null. */
  public static void put(Object receiver, int label, int link) {
    if (receiver != null) {
      int offset = offset(receiver, link);
      if (offset != NO_SHADOW) {
        UNSAFE.putInt(receiver, (long) offset, label);
      } else if (label != 0) {
        PickglassBoxes.obtain(receiver).owner().mix(coarse(label));
      }
    }
  }

  /** Follows {@code Field.get} and its kin: the field is part of the running call's result. */
  public static void reflectiveGet(Object value, Field field, Object receiver) {
    if (field.getDeclaringClass().getClassLoader0() == null) {
      return;
    }
    PickglassFrame frame = PickglassContext.current().top();
    if (frame.tag == PickglassFrame.NO_CALL || (frame.state & PickglassFrame.ANSWERED) != 0) {
      return;
    }
    long location = locate(field);
    int label = 0;
    if (location >= 0) {
      label = isStatic(field) ? getStatic((int) location) : UNSAFE.getInt(receiver, location);
    }
    // A library goes through a collection by itself, where no probe sees it.
    int inside = frame.object(0) == field ? 0 : PickglassContents.deep(value);
    PickglassCallbacks.gather(frame, union(label, inside));
  }

  /** Follows {@code Field.set} and its kin: the value comes from the running call's operands. */
  public static void reflectiveSet(Field field, Object receiver) {
    long location = field.getDeclaringClass().getClassLoader0() == null ? -1 : locate(field);
    if (location < 0) {
      return;
    }
    PickglassFrame frame = PickglassContext.current().top();
    int label = 0;
    if (frame.tag != PickglassFrame.NO_CALL && (frame.state & PickglassFrame.ANSWERED) == 0) {
      int operands = frame.labelsFrom(0);
      label = frame.object(0) == field ? operands : coarse(union(operands, frame.result));
      label = union(label, frame.callPc());
    }
    if (isStatic(field)) {
      putStatic(label, (int) location);
    } else {
      UNSAFE.putInt(receiver, location, label);
    }
  }

  /** The offset of the shadow of a field that this very class declares, or a negative number. */
  static long shadow(Class<?> type, String field) {
    long offset = PickglassShadows.offset(type, REFERENCE.concat(field));
    return offset >= 0 ? offset : PickglassShadows.offset(type, PRIMITIVE.concat(field));
  }

  /** The field's own offset if its shadow's name shows that it holds a reference, or else -1. */
  static long reference(Class<?> type, String field) {
    boolean isReference = PickglassShadows.offset(type, REFERENCE.concat(field)) >= 0;
    return isReference ? PickglassShadows.offset(type, field) : -1;
  }

  private static boolean isStatic(Field field) {
    return Modifier.isStatic(field.getModifiers());
  }

  private static long locate(Field field) {
    Class<?> type = field.getDeclaringClass();
    Map<String, Long> known = REFLECTED.get(type);
    Long found = known.get(field.getName());
    if (found == null) {
      found =
          isStatic(field)
              ? PickglassTaint.core.cell(type.getName(), field.getName())
              : shadow(type, field.getName());
      known.put(field.getName(), found);
    }
    return found;
  }

  private static int offset(Object receiver, int link) {
    int[] page = OFFSETS[link >>> PAGE_BITS];
    int offset = page == null ? 0 : page[link & ((1 << PAGE_BITS) - 1)];
    return offset == 0 ? resolve(receiver, link) : offset;
  }

  /** Looks the field up as the JVM does. Runs none of the program's code. */
  @DontInline
  private static synchronized int resolve(Object receiver, int link) {
    String[] names = PickglassTaint.core.link(link);
    Class<?> type = PickglassLinker.highest(receiver.getClass(), names[0]);
    while (type != null && PickglassShadows.offset(type, names[1]) < 0) {
      type = type.getSuperclass();
    }
    int offset = type == null ? NO_SHADOW : (int) shadow(type, names[1]);
    if (OFFSETS[link >>> PAGE_BITS] == null) {
      OFFSETS[link >>> PAGE_BITS] = new int[1 << PAGE_BITS];
    }
    OFFSETS[link >>> PAGE_BITS][link & ((1 << PAGE_BITS) - 1)] = offset;
    return offset;
  }
}
