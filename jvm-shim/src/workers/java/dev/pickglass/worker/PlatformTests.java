package dev.pickglass.worker;

import java.util.Set;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs tests on the JUnit Platform, by their unique ids. One serves one class loader. */
final class PlatformTests {
  private final Launcher launcher;
  private AutoCloseable session = () -> {};

  PlatformTests() {
    launcher = open();
  }

  /** Outside a session, each run would search the class path for engines and listeners again. */
  private Launcher open() {
    try {
      LauncherSession opened = LauncherFactory.openSession();
      session = opened::close;
      return opened.getLauncher();
    } catch (NoSuchMethodError beforeVersion18) {
      return LauncherFactory.create();
    }
  }

  void run(Set<String> tests, Results results) {
    TestExecutionListener listener =
        new TestExecutionListener() {
          @Override
          public void executionStarted(TestIdentifier test) {
            results.started(test.getUniqueId());
          }

          @Override
          public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            if (result.getStatus() == TestExecutionResult.Status.FAILED) {
              results.failed(test.getUniqueId(), result.getThrowable().orElse(null));
            }
            results.finished(test.getUniqueId());
          }
        };
    launcher.execute(
        LauncherDiscoveryRequestBuilder.request()
            .selectors(tests.stream().map(DiscoverySelectors::selectUniqueId).toList())
            .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
            .configurationParameter("junit.vintage.execution.parallel.enabled", "false")
            .build(),
        listener);
  }

  void close() throws Exception {
    session.close();
  }
}
