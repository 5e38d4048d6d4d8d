import java.io.IOException;
import java.io.PrintWriter;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.ClassNameFilter;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs a suite and writes what JUnit says of each test and container, a line each.
 *
 * <p>The console launcher's reports hold every result in memory until the end, which would flatter
 * the benchmark's memory ratio.
 */
public final class SuiteRunner implements TestExecutionListener {
  private final PrintWriter outcomes;
  private final Map<TestIdentifier, Long> starts = new ConcurrentHashMap<>();
  private TestPlan plan;

  private SuiteRunner(PrintWriter outcomes) {
    this.outcomes = outcomes;
  }

  /** Takes the file to write, the folder of test classes, and optionally unique ids to run. */
  public static void main(String[] arguments) throws IOException {
    var request = LauncherDiscoveryRequestBuilder.request();
    if (arguments.length == 2) {
      request.selectors(DiscoverySelectors.selectClasspathRoots(Set.of(Path.of(arguments[1]))));
      request.filters(ClassNameFilter.includeClassNamePatterns(".*Tests?"));
    }
    for (int index = 2; index < arguments.length; index++) {
      request.selectors(DiscoverySelectors.selectUniqueId(arguments[index]));
    }
    try (var outcomes = new PrintWriter(Files.newBufferedWriter(Path.of(arguments[0])))) {
      LauncherFactory.create().execute(request.build(), new SuiteRunner(outcomes));
    }
    // Some tests leave threads running.
    System.exit(0);
  }

  @Override
  public void testPlanExecutionStarted(TestPlan started) {
    plan = started;
  }

  @Override
  public void executionStarted(TestIdentifier identifier) {
    starts.put(identifier, System.nanoTime());
  }

  @Override
  public void executionSkipped(TestIdentifier identifier, String reason) {
    write(identifier, "skipped", null);
    plan.getDescendants(identifier).forEach(descendant -> write(descendant, "skipped", null));
  }

  @Override
  public void executionFinished(TestIdentifier identifier, TestExecutionResult result) {
    write(
        identifier,
        result.getStatus().name().toLowerCase(Locale.ROOT),
        result.getThrowable().orElse(null));
  }

  private void write(TestIdentifier identifier, String status, Throwable thrown) {
    Long start = starts.remove(identifier);
    String cause = thrown == null ? "" : thrown.toString();
    // A disabled parameterized test is a container that never gets its children. It counts as one.
    boolean test =
        identifier.isTest() || (status.equals("skipped") && plan.getChildren(identifier).isEmpty());
    outcomes.println(
        String.join(
            "&",
            "id=" + URLEncoder.encode(identifier.getUniqueId(), StandardCharsets.UTF_8),
            "test=" + test,
            "status=" + status,
            "cause=" + URLEncoder.encode(cause, StandardCharsets.UTF_8),
            "from_agent=" + isFromAgent(thrown),
            "seconds=" + (start == null ? 0 : (System.nanoTime() - start) / 1e9)));
  }

  /** A stack or a heap runs out wherever it happens to, so those errors blame nobody. */
  private static boolean isFromAgent(Throwable thrown) {
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Throwable cause = thrown; cause != null && seen.add(cause); cause = cause.getCause()) {
      for (StackTraceElement frame : cause.getStackTrace()) {
        if (frame.getClassName().startsWith("java.lang.Pickglass")
            && !(cause instanceof VirtualMachineError)) {
          return true;
        }
      }
    }
    return false;
  }
}
