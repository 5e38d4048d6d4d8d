package java.lang;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Tells the failures that probes make likelier, since they take time and stack. */
final class PickglassStrain {
  /** Causes may form a cycle, or be made up on demand. */
  private static final int MAX_THROWABLES = 256;

  /** The first is also what Jupiter's {@code @Timeout} throws. */
  private static final List<String> TIMEOUTS =
      List.of(
          "java.util.concurrent.TimeoutException",
          "org.junit.runners.model.TestTimedOutException",
          "org.testng.internal.thread.ThreadTimeoutException");

  /** Jupiter's {@code assertTimeout} and its kin throw the same class as any other assertion. */
  private static final String ASSERTION = "org.opentest4j.AssertionFailedError";

  private static final Pattern ASSERTED_TIMEOUT =
      Pattern.compile(
          "(?s)(.* ==> )?execution (exceeded timeout of|timed out after) [\\d.]+ ms[ by\\d.ms]*");

  private PickglassStrain() {}

  /** Reports a failed test, and then its strain, if {@code failure} shows any. */
  static void reportFailure(int framework, Object id, Object failure) {
    PickglassHooks.report(framework, PickglassHooks.TEST_FAILED, id, null);
    for (Throwable each : withCauses(failure)) {
      if (each instanceof StackOverflowError) {
        PickglassHooks.report(framework, PickglassHooks.TEST_OVERFLOWED, id, null);
      } else if (isTimeout(each)) {
        PickglassHooks.report(framework, PickglassHooks.TEST_TIMED_OUT, id, null);
      }
    }
  }

  /** With the suppressed ones too, which is how {@code assertAll} and fixtures add failures. */
  private static List<Throwable> withCauses(Object failure) {
    List<Throwable> all = new ArrayList<>();
    add(all, failure);
    for (int next = 0; next < all.size(); next++) {
      add(all, cause(all.get(next)));
      for (Throwable suppressed : all.get(next).getSuppressed()) {
        add(all, suppressed);
      }
    }
    return all;
  }

  private static void add(List<Throwable> all, Object found) {
    boolean isNew = all.size() < MAX_THROWABLES;
    for (Throwable known : all) {
      isNew &= known != found;
    }
    if (isNew && found instanceof Throwable throwable) {
      all.add(throwable);
    }
  }

  /** The program may have overridden {@code getCause}. */
  private static Throwable cause(Throwable failure) {
    try {
      return failure.getCause();
    } catch (RuntimeException | StackOverflowError broken) {
      return null;
    }
  }

  private static boolean isTimeout(Throwable failure) {
    String type = failure.getClass().getName();
    return TIMEOUTS.contains(type)
        || (type.equals(ASSERTION)
            && ASSERTED_TIMEOUT.matcher(String.valueOf(failure.getMessage())).matches());
  }
}
