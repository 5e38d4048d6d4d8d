package dev.pickglass.maven;

import dev.pickglass.plugin.PickglassJar;
import dev.pickglass.plugin.ProjectFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.logging.Log;
import org.apache.maven.project.MavenProject;

/** One module of a build, and what {@code pickglass.jar} can be asked to do for it. */
record MavenModule(MavenSession session, MavenProject project, PickglassJar jar, Log log) {
  static boolean hasCode(MavenProject project) {
    return !"pom".equals(project.getPackaging());
  }

  String name() {
    String name = project.getArtifactId();
    long namesakes =
        session.getAllProjects().stream().filter(it -> it.getArtifactId().equals(name)).count();
    return namesakes > 1 ? project.getGroupId() + ":" + name : name;
  }

  Path projectFile() {
    return output().resolve(ProjectFile.NAME);
  }

  boolean isSet(String property) {
    return Boolean.parseBoolean(properties().get(property));
  }

  boolean hasRecords() {
    String[] names = records().toFile().list();
    return names != null && names.length > 0;
  }

  /** Takes the keys that only this command needs. */
  void mutate(ProjectFile keys) throws IOException, MojoFailureException {
    reportIfDue();
    describe(keys);
    follow("mutate", projectFile());
    Milestone.MUTATED.pass(project);
  }

  /** Runs a long command, and shows each line as it comes. */
  void follow(String command, Path file) throws IOException, MojoFailureException {
    if (jar.follow(command, file, log::info) != 0) {
      throw new MojoFailureException("Pickglass " + command + " failed; it says why above.");
    }
  }

  /** Writes {@code project.toml}. */
  void describe(ProjectFile keys) throws IOException {
    Layout layout = new Layout(project);
    keys.text("module", name())
        .text("tool", "maven")
        .path("root", layout.root(session.getAllProjects()))
        .path("directory", project.getBasedir())
        .path("output", output().toFile())
        .paths("records", List.of(records().toFile()))
        .paths("classes", List.of(Layout.classes(project)))
        .paths("test-classes", List.of(new File(project.getBuild().getTestOutputDirectory())))
        .paths("sibling-classes", layout.siblingClasses(session.getProjects()))
        .paths("sources", layout.sources())
        .paths("test-sources", layout.testSources())
        .path("build-folder", new File(project.getBuild().getDirectory()))
        .paths("classpath", layout.testClassPath())
        .encoding(layout.encoding(properties()))
        .write(projectFile(), properties());
  }

  /**
   * Takes up the test run of an earlier build, whose description is kept: a goal that runs alone
   * knows neither generated source roots nor sibling modules' classes.
   *
   * @return false for a module that has no tests
   */
  boolean resumeEarlierRun() throws IOException, MojoFailureException {
    if (!hasRecords() && !new Layout(project).hasTests()) {
      return false;
    }
    if (!Files.exists(projectFile()) || testedInThisBuild()) {
      throw new MojoFailureException(
          "The tests of "
              + project.getArtifactId()
              + " did not run with the Pickglass agent. Add <extensions>true</extensions> to the"
              + " plugin, or put its goal prepare-agent before the phase test, and run the tests.");
    }
    ProjectFile.replaceProperties(projectFile(), properties());
    return true;
  }

  void report() throws IOException, MojoFailureException {
    Stage.REPORTED.enter(project);
    run("report");
  }

  /** Reports on tests that have not been reported on yet. A failure is only a warning. */
  void reportIfDue() {
    if (Stage.of(project) == Stage.MEASURED) {
      try {
        report();
      } catch (IOException | MojoFailureException cause) {
        log.warn(cause.getMessage());
      }
    }
  }

  /** Runs a command of the jar and shows its output in one piece, which parallel builds keep. */
  void run(String command) throws IOException, MojoFailureException {
    run(command, projectFile());
  }

  void run(String command, Path file) throws IOException, MojoFailureException {
    PickglassJar.Result result = jar.run(command, file);
    if (!result.succeeded()) {
      throw new MojoFailureException(
          "Pickglass " + command.split(" ")[0] + " failed:\n" + result.output());
    }
    if (!result.output().isEmpty()) {
      log.info(result.output());
    }
  }

  /** Tests that ran with no {@code prepare-agent} before them must not pass for an earlier run. */
  private boolean testedInThisBuild() {
    long start = session.getStartTime().getTime();
    return Stream.of("surefire-reports", "failsafe-reports")
        .flatMap(
            name ->
                Stream.ofNullable(new File(project.getBuild().getDirectory(), name).listFiles()))
        .flatMap(Stream::of)
        .anyMatch(result -> result.lastModified() >= start);
  }

  Path output() {
    return Path.of(project.getBuild().getDirectory(), "pickglass");
  }

  private Path records() {
    return output().resolve("records");
  }

  /** All properties, with the command line's over the POM's. */
  Map<String, String> properties() {
    Map<String, String> merged = new HashMap<>();
    for (Properties layer :
        List.of(
            project.getProperties(), session.getSystemProperties(), session.getUserProperties())) {
      layer.stringPropertyNames().forEach(name -> merged.put(name, layer.getProperty(name)));
    }
    if (isWholeBuild()) {
      // There will be no aggregate to leave the thresholds to.
      merged.put(ProjectFile.PROPERTY_PREFIX + "check.aggregate", "false");
    }
    return merged;
  }

  /** Whether no other module has code, and the build was not started in a part of a larger one. */
  private boolean isWholeBuild() {
    List<MavenProject> all = session.getAllProjects();
    File root = new Layout(project).root(all);
    return all.stream().filter(MavenModule::hasCode).toList().equals(List.of(project))
        && all.stream().anyMatch(it -> root.equals(it.getBasedir()));
  }

  /** Whether its last test run measured the code of these modules, where it depends on them. */
  boolean hasMeasured(List<MavenModule> others) throws IOException {
    String description = Files.readString(projectFile());
    return others.stream()
        .map(MavenModule::project)
        .filter(new Layout(project)::dependsOn)
        .allMatch(it -> ProjectFile.hasSibling(description, Layout.classes(it)));
  }

  /** Runs a command on the last test run, and says whether there was one. */
  boolean runOnTests(String command) throws IOException, MojoFailureException {
    boolean testsRan =
        switch (Stage.of(project)) {
          case UNPREPARED -> resumeEarlierRun();
          case AWAITING_TESTS -> false;
          case AGENT_KEPT_OUT, MEASURED, REPORTED -> true;
        };
    if (testsRan) {
      reportIfDue();
      run(command);
    }
    return testsRan;
  }
}
