package java.lang;

import java.lang.reflect.Method;

/**
 * Fails a test that has violated a contract. A monitor throws nothing into the program, so no catch
 * block can hide a violation. The test's framework is told instead, as the test ends.
 */
final class PickglassVerdicts {
  private PickglassVerdicts() {}

  /**
   * The subject and the detail are those of the hook for a verdict in the core's {@code hooks.rs}.
   */
  static void deliver(Object subject, Object detail, int framework)
      throws ReflectiveOperationException {
    PickglassOwner owner = PickglassContracts.library == null ? null : PickglassOwners.own();
    if (owner == null
        || (framework == PickglassHooks.TESTNG
            && PickglassHooks.get(subject, "getStatus").equals(PickglassTestNg.STARTED))) {
      return;
    }
    owner.isSkipped |= isSkipped(subject, framework);
    PickglassOwners.closeDeployments(owner);
    AssertionError failure = owner.takeViolations();
    if (failure == null) {
      return;
    }
    switch (framework) {
      case PickglassHooks.PLATFORM -> call(subject, "add", failure);
      case PickglassHooks.JUNIT_4 -> {
        Object description =
            PickglassHooks.has(detail, "getDescription")
                ? PickglassHooks.get(detail, "getDescription")
                : detail;
        Class<?> type = beside(subject, "org.junit.runner.notification.Failure");
        call(
            subject,
            "fireTestFailure",
            type.getConstructor(description.getClass(), Throwable.class)
                .newInstance(description, failure));
      }
      case PickglassHooks.JUNIT_3 -> {
        Class<?> type = beside(subject, "junit.framework.AssertionFailedError");
        Throwable own =
            (Throwable) type.getConstructor(String.class).newInstance(failure.getMessage());
        own.setStackTrace(failure.getStackTrace());
        call(subject, "addFailure", detail, own);
      }
      default -> {
        if ((Integer) PickglassHooks.get(subject, "getStatus") == PickglassTestNg.FAILURE
            && PickglassHooks.get(subject, "getThrowable") instanceof Throwable first) {
          first.addSuppressed(failure);
        } else {
          call(subject, "setThrowable", failure);
          call(subject, "setStatus", PickglassTestNg.FAILURE);
        }
      }
    }
  }

  /** JUnit 4 says so by an event. */
  private static boolean isSkipped(Object subject, int framework)
      throws ReflectiveOperationException {
    if (framework == PickglassHooks.PLATFORM) {
      Object thrown = PickglassHooks.get(subject, "getThrowable");
      return PickglassObjects.isA(thrown, "org.opentest4j.TestAbortedException")
          || PickglassObjects.isA(thrown, "org.junit.internal.AssumptionViolatedException");
    }
    return framework == PickglassHooks.TESTNG
        && PickglassHooks.get(subject, "getStatus").equals(PickglassTestNg.SKIP);
  }

  private static Class<?> beside(Object neighbour, String name) throws ClassNotFoundException {
    return Class.forName(name, false, neighbour.getClass().getClassLoader());
  }

  /** Calls a method, public or not, that has no overload with as many parameters. */
  private static void call(Object target, String name, Object... arguments)
      throws ReflectiveOperationException {
    for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
      for (Method method : type.getDeclaredMethods()) {
        if (method.getName().equals(name) && method.getParameterCount() == arguments.length) {
          method.setAccessible(true);
          method.invoke(target, arguments);
          return;
        }
      }
    }
    throw new NoSuchMethodException(target.getClass().getName() + "." + name);
  }
}
