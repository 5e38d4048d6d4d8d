package java.lang;

import static java.lang.PickglassHooks.JUNIT_3;
import static java.lang.PickglassHooks.JUNIT_4;
import static java.lang.PickglassHooks.get;
import static java.lang.PickglassHooks.has;
import static java.lang.PickglassHooks.report;

/** Reads the objects of JUnit 4 and JUnit 3. Each of their hooks has its event's number. */
final class PickglassJunit {
  private PickglassJunit() {}

  /** The subject is a {@code Description}, or a {@code Runner} or {@code Failure} that has one. */
  static void fire4(Object subject, int event) throws ReflectiveOperationException {
    Object description = has(subject, "getDescription") ? get(subject, "getDescription") : subject;
    String owner = (String) get(description, "getClassName");
    String method = (String) get(description, "getMethodName");
    String id = (String) get(description, "getDisplayName");
    if (event == PickglassHooks.CONTAINER_STARTED) {
      // The runners inside `Parameterized` describe themselves as `[0]`, `[1]` and so on.
      Object testClass = has(subject, "getTestClass") ? get(subject, "getTestClass") : null;
      Object type = has(testClass, "getJavaClass") ? get(testClass, "getJavaClass") : null;
      report(JUNIT_4, event, id, type instanceof Class<?> known ? known.getName() : owner);
    } else if (event == PickglassHooks.TEST_FAILED) {
      PickglassStrain.reportFailure(JUNIT_4, id, get(subject, "getException"));
    } else {
      report(JUNIT_4, event, id, method == null ? owner : owner + "." + method);
    }
  }

  /** The subject is a {@code junit.framework.Test}. */
  static void fire3(Object test, Object failure, int event) throws ReflectiveOperationException {
    String owner = test.getClass().getName();
    Object method = has(test, "getName") ? get(test, "getName") : "run";
    String id = method + "(" + owner + ")";
    if (event == PickglassHooks.TEST_FAILED) {
      PickglassStrain.reportFailure(JUNIT_3, id, failure);
    } else {
      report(JUNIT_3, event, id, owner + "." + method);
    }
  }
}
