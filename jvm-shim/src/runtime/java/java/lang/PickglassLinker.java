package java.lang;

import java.util.ArrayList;
import java.util.List;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Stable;

/**
 * Remembers where each link leads. A target is one {@code long}, so it pins no class loader, no
 * thread can see half of it, and the JIT can treat it as a constant.
 *
 * <p>From the low bits up: kind (3), def plus one (9), row plus one (25), location (27).
 */
final class PickglassLinker {
  static final long UNKNOWN = 0;

  static final int NOTHING = 1;

  /** The location is the shadow's offset in the receiver. */
  static final int FIELD = 2;

  /** The location is the cell's number. */
  static final int CELL = 3;

  /** The location is an index into the introduced fields' names. */
  static final int INTRODUCED = 4;

  private static final int DEFINITION_SHIFT = 3;
  private static final int ROW_SHIFT = 12;
  private static final int LOCATION_SHIFT = 37;

  // Room for 2^24 links, of which only the pages in use take memory.
  private static final int PAGE_BITS = 12;
  private static final int PAGE = 1 << PAGE_BITS;
  @Stable private static final long[][] TARGETS = new long[PAGE][];

  private static final List<String> INTRODUCED_NAMES = new ArrayList<>();
  private static volatile String[] introducedNames = {};

  private PickglassLinker() {}

  @ForceInline
  static long known(int link) {
    long[] page = TARGETS[link >>> PAGE_BITS];
    return page == null ? UNKNOWN : page[link & (PAGE - 1)];
  }

  @ForceInline
  static int kind(long target) {
    return (int) target & 7;
  }

  @ForceInline
  static int definition(long target) {
    return ((int) (target >>> DEFINITION_SHIFT) & 0x1ff) - 1;
  }

  @ForceInline
  static int row(long target) {
    return ((int) (target >>> ROW_SHIFT) & 0x1ff_ffff) - 1;
  }

  @ForceInline
  static long location(long target) {
    return target >>> LOCATION_SHIFT;
  }

  /** Runs no code of the program's and loads none of its classes, so it is never entered twice. */
  static synchronized long resolve(Object receiver, int link) {
    long target = known(link);
    if (target == UNKNOWN) {
      target = ask(receiver, link);
      if (TARGETS[link >>> PAGE_BITS] == null) {
        TARGETS[link >>> PAGE_BITS] = new long[PAGE];
      }
      TARGETS[link >>> PAGE_BITS][link & (PAGE - 1)] = target;
    }
    return target;
  }

  /** The offset of an introduced field's shadow in this receiver, or a negative number. */
  @DontInline
  static long introducedOffset(Object receiver, int index) {
    try {
      return PickglassShadows.inherited(receiver.getClass(), introducedNames[index]);
    } catch (VirtualMachineError | ArrayIndexOutOfBoundsException notNow) {
      // No stack or heap is left, or this thread has seen the target before the name.
      return PickglassShadows.NONE;
    }
  }

  private static long ask(Object receiver, int link) {
    int[] numbers = new int[3];
    String[] names = new String[3];
    if (!PickglassRuntime.core.link(link, numbers, names)) {
      return NOTHING;
    }
    long action = (numbers[0] + 1L) << ROW_SHIFT | (numbers[1] + 1L) << DEFINITION_SHIFT;
    if (names[0] == null) {
      return CELL | action | (long) numbers[2] << LOCATION_SHIFT;
    }
    if (names[1] == null) {
      return INTRODUCED | action | (long) introduce(names[0]) << LOCATION_SHIFT;
    }
    if (receiver == null) {
      return NOTHING;
    }
    Class<?> declarer = highest(highest(receiver.getClass(), names[1]), names[2]);
    long offset =
        declarer == null ? PickglassShadows.NONE : PickglassShadows.offset(declarer, names[0]);
    return offset < 0 ? NOTHING : FIELD | action | offset << LOCATION_SHIFT;
  }

  /**
   * The class of this name in a lineage, or null. Several loaders could each add one; every later
   * receiver is sure to be an instance of the highest.
   */
  static Class<?> highest(Class<?> lowest, String name) {
    Class<?> found = null;
    for (Class<?> type = lowest; type != null; type = type.getSuperclass()) {
      if (type.getName().equals(name)) {
        found = type;
      }
    }
    return found;
  }

  private static int introduce(String name) {
    if (!INTRODUCED_NAMES.contains(name)) {
      INTRODUCED_NAMES.add(name);
    }
    introducedNames = INTRODUCED_NAMES.toArray(new String[0]);
    return INTRODUCED_NAMES.indexOf(name);
  }
}
