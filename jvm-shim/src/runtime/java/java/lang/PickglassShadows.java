package java.lang;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jdk.internal.misc.Unsafe;

/** Finds shadow fields, which reflection cannot see, and remembers them with their class. */
final class PickglassShadows extends ClassValue<Map<String, Long>> {
  static final String PREFIX = "$pickglass$";
  static final long NONE = -1;

  private static final Unsafe UNSAFE = Unsafe.getUnsafe();

  /** By the shadow's name: its offset in the class or a superclass. */
  private static final PickglassShadows INHERITED = new PickglassShadows();

  /** By a declared field's name: its shadow's offset, or its cell if it is static. */
  private static final PickglassShadows DECLARED = new PickglassShadows();

  static {
    // Initialises the JDK classes on this path while there is stack to spare.
    inherited(PickglassShadows.class, PREFIX);
  }

  private PickglassShadows() {}

  @Override
  protected Map<String, Long> computeValue(Class<?> type) {
    return new ConcurrentHashMap<>();
  }

  /** The offset of a shadow that this very class declares. */
  static long offset(Class<?> type, String shadow) {
    try {
      return UNSAFE.objectFieldOffset(type, shadow);
    } catch (InternalError absent) {
      return NONE;
    }
  }

  static long inherited(Class<?> lowest, String shadow) {
    Map<String, Long> known = INHERITED.get(lowest);
    Long found = known.get(shadow);
    if (found == null) {
      found = NONE;
      for (Class<?> type = lowest; type != null && found < 0; type = type.getSuperclass()) {
        found = offset(type, shadow);
      }
      known.put(shadow, found);
    }
    return found;
  }

  static long ofField(Class<?> type, String field, boolean isStatic) {
    Map<String, Long> known = DECLARED.get(type);
    Long found = known.get(field);
    if (found == null) {
      found = isStatic ? cell(type, field) : offset(type, PREFIX.concat(field));
      known.put(field, found);
    }
    return found;
  }

  private static long cell(Class<?> type, String field) {
    int loader = PickglassLoaders.chain(type.getClassLoader())[0];
    return PickglassRuntime.core.cell(loader, type.getName(), field);
  }
}
