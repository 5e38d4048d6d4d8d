package changer;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs a fixture's tests under each change to one line, until a change alters an outcome. */
public final class Trials {
  private record Run(Set<String> failing, Map<String, Integer> ways) {}

  private final Launcher launcher = LauncherFactory.openSession().getLauncher();
  private final Map<String, Run> baselines = new HashMap<>();
  private final List<URL> classpath = new ArrayList<>();
  private final List<String> testClasses;

  private Trials(String classpath, String testClasses) throws IOException {
    for (String entry : classpath.split(File.pathSeparator)) {
      this.classpath.add(Path.of(entry).toUri().toURL());
    }
    this.testClasses = List.of(testClasses.split(","));
  }

  /** Takes the file to write, the fixtures' class path, their test classes, and then the places. */
  public static void main(String[] arguments) throws IOException {
    var trials = new Trials(arguments[1], arguments[2]);
    try (var results = new PrintWriter(arguments[0])) {
      for (String place : List.of(arguments).subList(3, arguments.length)) {
        results.println(trials.tryChanges(place));
      }
    }
    // A test that a change cut short may have left an executor running.
    System.exit(0);
  }

  private String tryChanges(String place) throws IOException {
    String fixture = place.substring(0, place.indexOf('/'));
    if (!baselines.containsKey(fixture)) {
      baselines.put(fixture, run(fixture, null, 0));
    }
    Run baseline = baselines.get(fixture);
    int ways = baseline.ways().getOrDefault(place, 0);
    Set<String> failing = baseline.failing();
    for (int way = 0; way < ways && failing.equals(baseline.failing()); way++) {
      failing = run(fixture, place, way).failing();
    }
    return String.join(
        "&",
        "place=" + place,
        "executed=" + (ways > 0),
        "baseline=" + String.join("+", baseline.failing()),
        "failing=" + String.join("+", failing));
  }

  /** A new loader each time, so that static initialisers run under the change too. */
  private Run run(String fixture, String place, int way) throws IOException {
    Set<String> failing = new TreeSet<>();
    try (var loader = new URLClassLoader(classpath.toArray(URL[]::new))) {
      Thread.currentThread().setContextClassLoader(loader);
      var request = LauncherDiscoveryRequestBuilder.request();
      for (String name : testClasses) {
        if (name.startsWith(fixture + ".")) {
          request.selectors(DiscoverySelectors.selectClass(loader, name));
        }
      }
      Switch.choose(place, way);
      launcher.execute(
          request.build(),
          new TestExecutionListener() {
            @Override
            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
              if (result.getStatus() == TestExecutionResult.Status.FAILED) {
                failing.add(
                    test.getSource().orElse(null) instanceof MethodSource method
                        ? method.getMethodName()
                        : "(container)");
              }
            }
          });
    }
    return new Run(failing, Switch.waysOfPlacesThatRan());
  }
}
