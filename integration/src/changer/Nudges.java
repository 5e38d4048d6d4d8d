package changer;

import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs a whole suite under the {@link Nudge} of one output after another. */
public final class Nudges {
  /** A class that takes longer is run only for the source files whose outputs it executes. */
  private static final long SLOW_MILLIS = 1000;

  /** A test class, as it runs with nothing changed. */
  private record Plain(String name, long millis, Set<String> outputs, Set<String> failing)
      implements Serializable {}

  private record Result(String effect, String test, String cause) {}

  private final Launcher launcher = LauncherFactory.openSession().getLauncher();
  private final List<URL> classpath = new ArrayList<>();

  private Nudges(String classpath) throws IOException {
    for (String entry : classpath.split(File.pathSeparator)) {
      this.classpath.add(Path.of(entry).toUri().toURL());
    }
  }

  /**
   * Takes a folder with the lists {@code tests} and {@code outputs}, and the class path to load
   * afresh for each. It adds to {@code results} there, and ends early if a test cannot be stopped.
   */
  public static void main(String[] arguments) throws Exception {
    Path folder = Path.of(arguments[0]);
    var nudges = new Nudges(arguments[1]);
    Plain[] tests = nudges.census(folder);
    List<String> outputs = Files.readAllLines(folder.resolve("outputs"));
    Path results = folder.resolve("results");
    for (String output : outputs.subList(Files.readAllLines(results).size(), outputs.size())) {
      Result result = nudges.tryChange(output, tests);
      String line =
          "effect=%s&test=%s&cause=%s%n"
              .formatted(result.effect(), encode(result.test()), encode(result.cause()));
      Files.writeString(results, line, StandardOpenOption.APPEND);
      if (result.effect().equals("timeout")) {
        break;
      }
    }
    Runtime.getRuntime().halt(0);
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8);
  }

  /** The quickest class first. It is kept in a file for the JVM that follows a timeout. */
  private Plain[] census(Path folder) throws Exception {
    Path file = folder.resolve("census");
    if (!Files.exists(file)) {
      List<Plain> tests = new ArrayList<>();
      for (String name : Files.readAllLines(folder.resolve("tests"))) {
        // In a loader of its own, it executes each class initialiser that it needs.
        try (URLClassLoader loader = loader()) {
          Set<String> outputs = Nudge.watch();
          long start = System.nanoTime();
          Set<String> failing = Set.copyOf(run(loader, name, Long.MAX_VALUE).keySet());
          long millis = (System.nanoTime() - start) / 1_000_000;
          tests.add(new Plain(name, millis, Set.copyOf(outputs), failing));
        }
      }
      tests.sort(Comparator.comparing(Plain::millis));
      Files.write(
          folder.resolve("failing"), tests.stream().flatMap(it -> it.failing().stream()).toList());
      try (var out = new ObjectOutputStream(Files.newOutputStream(file))) {
        out.writeObject(tests.toArray(Plain[]::new));
      }
    }
    try (var in = new ObjectInputStream(Files.newInputStream(file))) {
      return (Plain[]) in.readObject();
    }
  }

  /** Stops at the first failed assertion. */
  private Result tryChange(String output, Plain[] tests) throws Exception {
    if (Stream.of(tests).noneMatch(it -> it.outputs().contains(output))) {
      return new Result("unreached", "", "");
    }
    Result result = new Result("none", "", "");
    Nudge.choose(output);
    try (URLClassLoader loader = loader()) {
      for (Plain test : order(output, tests)) {
        Map<String, Throwable> failures;
        try {
          failures = run(loader, test.name(), 10_000 + 5 * test.millis());
        } catch (TimeoutException hung) {
          return new Result("timeout", test.name(), "");
        }
        failures.keySet().removeAll(test.failing());
        for (Map.Entry<String, Throwable> failure : failures.entrySet()) {
          boolean isAssertion = failure.getValue() instanceof AssertionError;
          if ((isAssertion || result.effect().equals("none")) && isCaused(failure.getKey(), test)) {
            String effect = isAssertion ? "assertion" : "crash";
            result = new Result(effect, failure.getKey(), describe(failure.getValue()));
            if (isAssertion) {
              return result;
            }
          }
        }
      }
    }
    return Nudge.hasChanged() ? result : new Result("unchanged", "", "");
  }

  /** A test may fail by chance, or for want of another before it. */
  private boolean isCaused(String id, Plain test) throws Exception {
    String output = Nudge.suspend();
    try (URLClassLoader loader = loader()) {
      return !run(loader, test.name(), Long.MAX_VALUE).containsKey(id);
    } finally {
      Nudge.resume(output);
    }
  }

  /** The others follow those that execute it, since a value may outlive its test. */
  private static List<Plain> order(String output, Plain[] tests) {
    String file = output.substring(0, output.indexOf(':') + 1);
    List<Plain> first = new ArrayList<>();
    List<Plain> others = new ArrayList<>();
    for (Plain test : tests) {
      if (test.outputs().contains(output)) {
        first.add(test);
      } else if (test.millis() < SLOW_MILLIS
          || test.outputs().stream().anyMatch(it -> it.startsWith(file))) {
        others.add(test);
      }
    }
    first.addAll(others);
    return first;
  }

  /** An exception's own methods may be changed too. */
  private static String describe(Throwable failure) {
    try {
      return String.valueOf(failure.toString());
    } catch (RuntimeException changed) {
      return failure.getClass().getName();
    }
  }

  private URLClassLoader loader() {
    return new URLClassLoader(classpath.toArray(URL[]::new));
  }

  /** The failures, by unique id. */
  private Map<String, Throwable> run(ClassLoader loader, String name, long millis)
      throws InterruptedException, TimeoutException {
    Map<String, Throwable> failures = Collections.synchronizedMap(new LinkedHashMap<>());
    var listener =
        new TestExecutionListener() {
          @Override
          public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            if (result.getStatus() == TestExecutionResult.Status.FAILED) {
              failures.put(test.getUniqueId(), result.getThrowable().orElseThrow());
            }
          }
        };
    var request =
        LauncherDiscoveryRequestBuilder.request()
            .selectors(DiscoverySelectors.selectClass(loader, name));
    var task = new FutureTask<Void>(() -> launcher.execute(request.build(), listener), null);
    Thread thread = new Thread(task, "main");
    thread.setContextClassLoader(loader);
    thread.start();
    try {
      task.get(millis, TimeUnit.MILLISECONDS);
    } catch (ExecutionException aborted) {
      // JUnit gives up where the heap runs out, or where a class's tests cannot be listed.
      failures.put(name, aborted.getCause());
    }
    return failures;
  }
}
