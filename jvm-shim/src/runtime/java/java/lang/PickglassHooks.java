package java.lang;

import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What the core makes the test frameworks call. Not an API. The frameworks' objects are read by
 * reflection, so they may be of any version and in any loader or module.
 *
 * <p>The numbers of frameworks, events and hooks are those in the core's {@code agent} module.
 */
public final class PickglassHooks {
  static final int PLATFORM = 0;
  static final int JUNIT_4 = 1;
  static final int JUNIT_3 = 2;
  static final int TESTNG = 3;

  static final int CONTAINER_STARTED = 0;
  static final int CONTAINER_FINISHED = 1;
  static final int PREPARING = 2;
  static final int TEST_STARTED = 3;
  static final int TEST_FAILED = 4;
  static final int TEST_ABORTED = 5;
  static final int TEST_FINISHED = 6;
  static final int TEST_SKIPPED = 7;
  static final int TEST_TIMED_OUT = 8;
  static final int TEST_OVERFLOWED = 9;

  /** The hook, in any framework, at which a test can still be failed. */
  private static final int VERDICT = -1;

  private static final ClassValue<Map<String, Object>> GETTERS =
      new ClassValue<>() {
        @Override
        protected Map<String, Object> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  private static final Object ABSENT = new Object();

  private PickglassHooks() {}

  /** Reports what a hooked method of a framework is about, given up to two of its values. */
  public static void fire(Object subject, Object detail, int framework, int hook) {
    try {
      if (hook == VERDICT) {
        PickglassVerdicts.deliver(subject, detail, framework);
        return;
      }
      switch (framework) {
        case PLATFORM -> PickglassPlatform.fire(subject, detail, hook);
        case JUNIT_4 -> PickglassJunit.fire4(subject, hook);
        case JUNIT_3 -> PickglassJunit.fire3(subject, detail, hook);
        default -> PickglassTestNg.fire(subject, detail, hook);
      }
    } catch (Throwable failure) {
      String what =
          hook == VERDICT ? "fail a test that violates a contract" : "tell which test is running";
      PickglassRuntime.failed(what, failure);
    }
  }

  static void report(int framework, int event, Object id, Object name) {
    if (PickglassContracts.library != null) {
      PickglassOwners.hear(framework, event, (String) id);
    }
    PickglassRuntime.core.event(framework, event, (String) id, (String) name);
  }

  /** Calls a public method that takes no arguments. */
  static Object get(Object target, String name) throws ReflectiveOperationException {
    if (getter(target.getClass(), name) instanceof Method method) {
      return method.invoke(target);
    }
    throw new NoSuchMethodException(target.getClass().getName() + "." + name);
  }

  static boolean is(Object target, String name) throws ReflectiveOperationException {
    return (Boolean) get(target, name);
  }

  static boolean has(Object target, String name) {
    return target != null && getter(target.getClass(), name) != ABSENT;
  }

  private static Object getter(Class<?> type, String name) {
    Map<String, Object> known = GETTERS.get(type);
    Object getter = known.get(name);
    if (getter == null) {
      try {
        Method method = type.getMethod(name);
        method.setAccessible(true);
        getter = method;
      } catch (NoSuchMethodException absent) {
        getter = ABSENT;
      }
      known.put(name, getter);
    }
    return getter;
  }
}
