package dev.pickglass.worker;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Runs tests, with one mutant on or none. The {@code workers} crate describes its requests. */
public final class Runner {
  private final PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream());
  private final PrintStream errors = System.err;
  private ClassLoader loader = ClassLoader.getSystemClassLoader();
  private PlatformTests platform;

  private Runner() {}

  public static void main(String[] none) throws IOException {
    Connection.serve(new Runner()::answer);
  }

  private List<String> answer(String verb, List<String> arguments) throws Exception {
    return switch (verb) {
      case "load" ->
          load(
              Integer.parseInt(arguments.get(0)),
              arguments.get(1),
              arguments.get(2),
              arguments.get(3));
      case "run", "baseline" -> run(verb.equals("baseline"), arguments);
      default -> throw new IllegalArgumentException(verb);
    };
  }

  /** With no project, its classes are on this JVM's own class path. */
  private List<String> load(int slots, String overlays, String project, String classPath)
      throws Exception {
    Switches.resize(slots);
    if (platform != null) {
      platform.close();
      platform = null;
    }
    if (loader instanceof ProjectLoader old) {
      Leftovers.release(old);
      old.close();
    }
    if (!project.isEmpty()) {
      loader = new ProjectLoader(overlays, project);
    }
    System.setProperty("java.class.path", classPath);
    return List.of();
  }

  /** Takes the mutant, the most steps and milliseconds, the framework, and the tests. */
  private List<String> run(boolean isBaseline, List<String> arguments) {
    int mutant = Integer.parseInt(arguments.get(0));
    Set<String> tests = new LinkedHashSet<>(arguments.subList(4, arguments.size()));
    Results results = new Results(tests, isBaseline);
    Thread.currentThread().setContextClassLoader(loader);
    System.setOut(nowhere);
    // Should the baseline take the worker down, its last words are shown.
    System.setErr(isBaseline ? errors : nowhere);
    String ending = "done";
    Switches.start(mutant, Long.parseLong(arguments.get(1)), Long.parseLong(arguments.get(2)));
    try {
      switch (arguments.get(3)) {
        case "platform" -> {
          platform = platform == null ? new PlatformTests() : platform;
          platform.run(tests, results);
        }
        case "junit" -> JunitTests.run(tests, loader, results);
        default -> TestNgTests.run(tests, results);
      }
    } catch (OutOfMemoryError full) {
      ending = "memory";
    } catch (Exception | Error failure) {
      // Finding tests can run the program too, as in a static initialiser.
      results.failed("", failure);
    }
    ending = Switches.stop() ? "stuck" : ending;
    List<String> reply =
        new ArrayList<>(List.of(ending, Boolean.toString(mutant < 0 || Switches.wasHit(mutant))));
    reply.addAll(results.records());
    return reply;
  }
}
