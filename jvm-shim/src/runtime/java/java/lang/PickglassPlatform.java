package java.lang;

import static java.lang.PickglassHooks.get;
import static java.lang.PickglassHooks.has;
import static java.lang.PickglassHooks.is;

import java.util.Collection;
import java.util.Optional;

/** Reads the JUnit Platform's {@code TestDescriptor}s, for JUnit 5 and 6 and any engine. */
final class PickglassPlatform {
  private static final int STARTED = 0;
  private static final int FINISHED = 1;
  private static final int SKIPPED = 2;
  private static final int PREPARING = 3;

  /** What stands before the number of an invocation or dynamic test in one of Jupiter's ids. */
  private static final String INDEX_MARK = ":#";

  private PickglassPlatform() {}

  static void fire(Object descriptor, Object result, int hook) throws ReflectiveOperationException {
    boolean isTest = is(descriptor, "isTest");
    if (hook == SKIPPED) {
      skip(descriptor);
    } else if (hook == PREPARING && isTest) {
      report(PickglassHooks.PREPARING, null, null);
    } else if (hook == STARTED && isTest) {
      String id = id(descriptor);
      report(PickglassHooks.TEST_STARTED, id, name(descriptor, id));
    } else if (hook == STARTED) {
      report(PickglassHooks.CONTAINER_STARTED, id(descriptor), className(source(descriptor)));
    } else if (hook == FINISHED && isTest) {
      finish(id(descriptor), result);
    } else if (hook == FINISHED) {
      report(PickglassHooks.CONTAINER_FINISHED, id(descriptor), null);
    }
  }

  private static void finish(String id, Object result) throws ReflectiveOperationException {
    String status = get(result, "getStatus").toString();
    if (status.equals("FAILED")) {
      PickglassStrain.reportFailure(PickglassHooks.PLATFORM, id, optional(result, "getThrowable"));
    } else if (status.equals("ABORTED")) {
      report(PickglassHooks.TEST_ABORTED, id, null);
    }
    report(PickglassHooks.TEST_FINISHED, id, null);
  }

  /** The platform says nothing of the tests inside a container that it skips. */
  private static void skip(Object descriptor) throws ReflectiveOperationException {
    Collection<?> children = (Collection<?>) get(descriptor, "getChildren");
    if (children.isEmpty()) {
      String id = id(descriptor);
      report(PickglassHooks.TEST_SKIPPED, id, name(descriptor, id));
    }
    for (Object child : children) {
      skip(child);
    }
  }

  private static String id(Object descriptor) throws ReflectiveOperationException {
    return get(descriptor, "getUniqueId").toString();
  }

  private static String name(Object descriptor, String id) throws ReflectiveOperationException {
    Object source = source(descriptor);
    String owner = className(source);
    if (!has(source, "getMethodName")) {
      String own = legacyName(descriptor);
      return owner.isEmpty() || own.equals(owner) ? own : owner + "." + own;
    }
    String method = (String) get(source, "getMethodName");
    StringBuilder name = new StringBuilder(owner).append('.').append(method);
    if (id.contains("[engine:junit-jupiter]")) {
      for (int at = id.indexOf(INDEX_MARK); at >= 0; at = id.indexOf(INDEX_MARK, at + 1)) {
        name.append('[').append(id, at + INDEX_MARK.length(), id.indexOf(']', at) + 1);
      }
    } else {
      // Other engines give `method[0]`, `method[0](1)` or `method(int[])[0]`.
      String legacy = legacyName(descriptor);
      int from = legacy.startsWith("(", method.length()) ? legacy.indexOf(')') : 0;
      int start = legacy.indexOf('[', from);
      int end = legacy.lastIndexOf(']');
      name.append(start >= 0 && end > start ? legacy.substring(start, end + 1) : "");
    }
    return name.toString();
  }

  private static String legacyName(Object descriptor) throws ReflectiveOperationException {
    return (String) get(descriptor, "getLegacyReportingName");
  }

  private static String className(Object source) throws ReflectiveOperationException {
    return source == null ? "" : (String) get(source, "getClassName");
  }

  /**
   * The outermost method around a descriptor, as a dynamic test may give any source as its own; or
   * else the nearest class; or else null.
   */
  private static Object source(Object descriptor) throws ReflectiveOperationException {
    Object found = null;
    for (Object node = descriptor; node != null; node = optional(node, "getParent")) {
      Object source = optional(node, "getSource");
      if (has(source, "getMethodName") || (found == null && has(source, "getClassName"))) {
        found = source;
      }
    }
    return found;
  }

  private static Object optional(Object target, String name) throws ReflectiveOperationException {
    return ((Optional<?>) get(target, name)).orElse(null);
  }

  private static void report(int event, String id, String name) {
    PickglassHooks.report(PickglassHooks.PLATFORM, event, id, name);
  }
}
