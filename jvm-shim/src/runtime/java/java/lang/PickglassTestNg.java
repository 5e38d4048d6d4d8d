package java.lang;

import static java.lang.PickglassHooks.get;
import static java.lang.PickglassHooks.has;
import static java.lang.PickglassHooks.is;

import java.lang.reflect.Method;

/** Reads TestNG's {@code ITestResult}s. */
final class PickglassTestNg {
  private static final int CLASS_STARTED = 0;
  private static final int CLASS_FINISHED = 1;
  private static final int RESULT = 2;
  private static final int CONFIGURING = 3;
  private static final int CONFIGURED = 4;

  // The values of ITestResult.getStatus.
  static final int FAILURE = 2;
  static final int SKIP = 3;
  static final int STARTED = 16;

  /** The id and name of the test that each thread began last. */
  private static final ThreadLocal<String[]> CURRENT = new ThreadLocal<>();

  /** Set while that test is between its start and its result. */
  private static final ThreadLocal<Boolean> RUNNING = new ThreadLocal<>();

  private PickglassTestNg() {}

  static void fire(Object subject, Object methods, int hook) throws ReflectiveOperationException {
    // The platform's TestNG engine finds tests by a dry run, in which each is said to pass.
    if (Boolean.getBoolean("testng.mode.dryrun")) {
      return;
    }
    if (hook == RESULT) {
      result(subject);
    } else if (hook == CLASS_STARTED || hook == CLASS_FINISHED) {
      String name = ((Class<?>) get(subject, "getRealClass")).getName();
      int event =
          hook == CLASS_STARTED
              ? PickglassHooks.CONTAINER_STARTED
              : PickglassHooks.CONTAINER_FINISHED;
      report(event, new String[] {name, name});
    } else if (((Object[]) methods).length > 0) {
      configuration(is(((Object[]) methods)[0], "isBeforeMethodConfiguration"), hook);
    }
  }

  private static void result(Object result) throws ReflectiveOperationException {
    int status = (Integer) get(result, "getStatus");
    // A test whose data provider fails has a result and no start.
    if (status == STARTED || RUNNING.get() == null) {
      CURRENT.set(identify(result));
      RUNNING.set(true);
      report(PickglassHooks.TEST_STARTED, CURRENT.get());
    }
    if (status == FAILURE) {
      Object failure = get(result, "getThrowable");
      PickglassStrain.reportFailure(PickglassHooks.TESTNG, CURRENT.get()[0], failure);
    } else if (status == SKIP) {
      report(PickglassHooks.TEST_ABORTED);
    }
    if (status != STARTED) {
      RUNNING.remove();
      report(PickglassHooks.TEST_FINISHED);
    }
  }

  /**
   * {@code @BeforeMethod} runs before the test's start, and {@code @AfterMethod} after its result.
   */
  private static void configuration(boolean before, int hook) {
    if (before && hook == CONFIGURING) {
      report(PickglassHooks.PREPARING, new String[2]);
    } else if (!before && hook == CONFIGURING && CURRENT.get() != null) {
      // A second run of the same test, whose outcome, being the least, leaves the first's alone.
      report(PickglassHooks.TEST_STARTED);
      report(PickglassHooks.TEST_ABORTED);
    } else if (!before && hook == CONFIGURED && CURRENT.get() != null) {
      report(PickglassHooks.TEST_FINISHED);
    }
  }

  private static String[] identify(Object result) throws ReflectiveOperationException {
    Object method = get(result, "getMethod");
    Object testClass = get(method, "getTestClass");
    Method declared = (Method) get(get(method, "getConstructorOrMethod"), "getMethod");
    String name = ((Class<?>) get(testClass, "getRealClass")).getName() + "." + declared.getName();

    StringBuilder indices = new StringBuilder();
    appendIndex(indices, instanceIndex(testClass, get(method, "getInstance")));
    if (has(result, "getParameterIndex") && is(method, "isDataDriven")) {
      appendIndex(indices, (Integer) get(result, "getParameterIndex"));
    } else if ((Integer) get(method, "getInvocationCount") > 1
        || ((Object[]) get(result, "getParameters")).length > 0) {
      appendIndex(indices, (Integer) get(method, "getCurrentInvocationCount"));
    }

    StringBuilder id = new StringBuilder(name).append('(');
    String separator = "";
    for (Class<?> parameter : declared.getParameterTypes()) {
      id.append(separator).append(parameter.getTypeName());
      separator = ",";
    }
    return new String[] {id.append(')').append(indices).toString(), name + indices};
  }

  /** Which of a factory's instances this is, or -1 if the class has only one. */
  private static int instanceIndex(Object testClass, Object instance)
      throws ReflectiveOperationException {
    Method getInstances = testClass.getClass().getMethod("getInstances", boolean.class);
    getInstances.setAccessible(true);
    Object[] instances = (Object[]) getInstances.invoke(testClass, false);
    for (int index = 0; instances.length > 1 && index < instances.length; index++) {
      // A factory's instances may come wrapped with their parameters.
      Object each = instances[index];
      boolean wrapped = each.getClass().getName().startsWith("org.testng.");
      if (each == instance || (wrapped && get(each, "getInstance") == instance)) {
        return index;
      }
    }
    return -1;
  }

  private static void appendIndex(StringBuilder indices, int index) {
    if (index >= 0) {
      indices.append('[').append(index).append(']');
    }
  }

  private static void report(int event) {
    report(event, CURRENT.get());
  }

  private static void report(int event, String[] idAndName) {
    PickglassHooks.report(PickglassHooks.TESTNG, event, idAndName[0], idAndName[1]);
  }
}
