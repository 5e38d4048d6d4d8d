package dev.pickglass.maven;

import dev.pickglass.plugin.PickglassJar;
import dev.pickglass.plugin.ProjectFile;
import dev.pickglass.plugin.Stack;
import dev.pickglass.plugin.TestJvm;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.PluginParameterExpressionEvaluator;
import org.apache.maven.toolchain.Toolchain;
import org.codehaus.plexus.component.configurator.expression.ExpressionEvaluationException;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/**
 * A run of Surefire or Failsafe that is about to be configured. Its parameters have been merged
 * from the POM, profiles and defaults, so here alone can one see and change what it will really do.
 */
final class TestGoal {
  private static final Set<String> GOALS =
      Set.of("maven-surefire-plugin:test", "maven-failsafe-plugin:integration-test");

  private static final Pattern LATE_PROPERTY = Pattern.compile("@\\{([^}]*)}");
  private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"|'([^']*)'");
  private static final Pattern WORD = Pattern.compile("(?:" + QUOTED + "|[^\\s\"']++)++");

  private final MavenSession session;
  private final MojoExecution execution;
  private final Map<File, Long> earlierResults;

  private TestGoal(MavenSession session, MojoExecution execution) {
    this.session = session;
    this.execution = execution;
    this.earlierResults = results();
  }

  /** The goal that the event starts, if it is one that runs tests and is not skipped. */
  static Optional<TestGoal> startedBy(ExecutionEvent event) {
    return Optional.of(event.getMojoExecution())
        .filter(execution -> GOALS.contains(execution.getArtifactId() + ":" + execution.getGoal()))
        .map(execution -> new TestGoal(event.getSession(), execution))
        .filter(goal -> !goal.isSkipped());
  }

  /** Why the agent cannot join these tests, and how to mend that. */
  Optional<String> obstacle(Toolchains toolchains) throws IOException {
    if (parameter("forkCount").orElse("1").matches("0+(\\.0+)?C?")) {
      return Optional.of(
          "with forkCount 0 they run inside Maven's own JVM, which the agent cannot join."
              + " Set forkCount to 1 or more.");
    }
    if (parameter("forkMode").orElse("once").matches("never|none")) {
      return Optional.of(
          "this forkMode runs them inside Maven's own JVM, which the agent cannot join."
              + " Set forkMode to once.");
    }
    Optional<String> java = java(toolchains);
    if (java.isPresent() && !PickglassJar.runsOn(java.get())) {
      return Optional.of(
          "they run on %s, and the agent needs Java %d or later."
                  .formatted(java.get(), PickglassJar.OLDEST_JAVA)
              + " Choose a newer JVM for the tests, or pass -Dpickglass.skip.");
    }
    return Optional.empty();
  }

  /** Surefire hands the system properties to its JVM in a file; here they become options. */
  TestJvm jvm(Toolchains toolchains) {
    List<String> options = new ArrayList<>();
    if (Boolean.parseBoolean(parameter("enableAssertions").orElse("true"))) {
      options.add("-ea");
    }
    options.addAll(argLine());
    Map<String, String> properties = new TreeMap<>(Map.of("basedir", folder("basedir").toString()));
    properties.putAll(map("systemPropertyVariables"));
    session
        .getUserProperties()
        .forEach((name, value) -> properties.put(name.toString(), value.toString()));
    properties.keySet().removeIf(name -> name.startsWith(ProjectFile.PROPERTY_PREFIX));
    properties.forEach((name, value) -> options.add("-D" + name + "=" + value));
    return new TestJvm(
        java(toolchains).orElse(PickglassJar.java()),
        options,
        workingDirectory().toFile(),
        map("environmentVariables"));
  }

  private List<String> argLine() {
    Properties late = session.getCurrentProject().getProperties();
    String line =
        LATE_PROPERTY
            .matcher(parameter("argLine").orElse(""))
            .replaceAll(it -> Matcher.quoteReplacement(late.getProperty(it.group(1), "")));
    return WORD.matcher(line)
        .results()
        .map(it -> QUOTED.matcher(it.group()).replaceAll("$1$2"))
        .toList();
  }

  /** Puts them at the start of {@code argLine}, wherever its value came from. */
  void addJvmOptions(List<String> options) {
    StringBuilder line = new StringBuilder();
    for (String option : options) {
      // Surefire splits the line at spaces. It knows both kinds of quotation mark and no escapes.
      line.append(" \"").append(option.replace("\"", "\"'\"'\"")).append('"');
    }
    line.append(' ').append(parameter("argLine").orElse(""));
    Stack.inPlaceOf(argLine()).ifPresent(size -> line.append(' ').append(size));
    Xpp3Dom configuration = new Xpp3Dom(execution.getConfiguration());
    if (configuration.getChild("argLine") == null) {
      configuration.addChild(new Xpp3Dom("argLine"));
    }
    configuration.getChild("argLine").setValue(line.toString().strip());
    execution.setConfiguration(configuration);
  }

  Path workingDirectory() {
    return folder("workingDirectory");
  }

  /** Whether any test has run since this goal started. */
  boolean wroteResults() {
    return !results().equals(earlierResults);
  }

  private Optional<String> java(Toolchains toolchains) {
    return parameter("jvm").or(() -> toolchain(toolchains).map(jdk -> jdk.findTool("java")));
  }

  private Map<String, String> map(String name) {
    Map<String, String> entries = new HashMap<>();
    Stream.ofNullable(execution.getConfiguration().getChild(name))
        .flatMap(element -> Stream.of(element.getChildren()))
        .forEach(entry -> entries.put(entry.getName(), evaluate(entry).orElse("")));
    return entries;
  }

  private boolean isSkipped() {
    return Stream.of("skip", "skipTests", "skipExec", "skipITs")
        .anyMatch(name -> parameter(name).map(Boolean::parseBoolean).orElse(false));
  }

  private Map<File, Long> results() {
    Map<File, Long> modified = new HashMap<>();
    File[] files = folder("reportsDirectory").toFile().listFiles();
    for (File file : files == null ? new File[0] : files) {
      // Failsafe writes its summary even when it found no test.
      if (!file.getName().startsWith("failsafe-summary")) {
        modified.put(file, file.lastModified());
      }
    }
    return modified;
  }

  /** The toolchain that Surefire will choose: its own {@code jdkToolchain}, or else the build's. */
  private Optional<Toolchain> toolchain(Toolchains toolchains) {
    Xpp3Dom own = execution.getConfiguration().getChild("jdkToolchain");
    if (own == null || own.getChildCount() == 0) {
      return toolchains.chosen();
    }
    Map<String, String> requirements = new HashMap<>();
    for (Xpp3Dom requirement : own.getChildren()) {
      evaluate(requirement).ifPresent(value -> requirements.put(requirement.getName(), value));
    }
    return toolchains.matching(requirements);
  }

  private Path folder(String name) {
    return session.getCurrentProject().getBasedir().toPath().resolve(parameter(name).orElse(""));
  }

  private Optional<String> parameter(String name) {
    return Optional.ofNullable(execution.getConfiguration().getChild(name)).flatMap(this::evaluate);
  }

  private Optional<String> evaluate(Xpp3Dom element) {
    return evaluate(element.getValue()).or(() -> evaluate(element.getAttribute("default-value")));
  }

  private Optional<String> evaluate(String expression) {
    try {
      Object value =
          new PluginParameterExpressionEvaluator(session, execution).evaluate(expression);
      return Optional.ofNullable(value).map(Object::toString).filter(text -> !text.isBlank());
    } catch (ExpressionEvaluationException invalid) {
      // Maven evaluates it next, and fails with the parameter's name.
      return Optional.ofNullable(expression);
    }
  }
}
