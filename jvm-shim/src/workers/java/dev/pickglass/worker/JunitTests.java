package dev.pickglass.worker;

import java.util.List;
import java.util.Set;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs tests with JUnit 4, by their display names without parameters: {@code method(class)}. */
final class JunitTests {
  private JunitTests() {}

  static void run(Set<String> tests, ClassLoader loader, Results results)
      throws ClassNotFoundException {
    JUnitCore core = new JUnitCore();
    core.addListener(
        new RunListener() {
          @Override
          public void testStarted(Description test) {
            results.started(name(test));
          }

          @Override
          public void testFailure(Failure failure) {
            results.failed(failure.getDescription().getDisplayName(), failure.getException());
          }

          @Override
          public void testFinished(Description test) {
            results.finished(name(test));
          }
        });
    Filter selected =
        new Filter() {
          @Override
          public boolean shouldRun(Description test) {
            return tests.contains(name(test))
                || test.getChildren().stream().anyMatch(this::shouldRun);
          }

          @Override
          public String describe() {
            return "the tests that reach a mutant";
          }
        };
    List<String> classes =
        tests.stream()
            .map(test -> test.substring(test.lastIndexOf('(') + 1, test.length() - 1))
            .distinct()
            .toList();
    for (String name : classes) {
      core.run(Request.aClass(Class.forName(name, false, loader)).filterWith(selected));
    }
  }

  private static String name(Description test) {
    return test.getDisplayName().replaceFirst("(?s)\\[.*]\\(", "(");
  }
}
