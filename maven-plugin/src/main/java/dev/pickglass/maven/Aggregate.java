package dev.pickglass.maven;

import dev.pickglass.plugin.ProjectFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.execution.BuildSuccess;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.project.MavenProject;

/**
 * All the modules of a build as one.
 *
 * @param top the module in which the build was started
 */
record Aggregate(MavenModule top) {
  static Aggregate around(MavenModule any) {
    MavenProject top =
        any.session().getAllProjects().stream()
            .filter(MavenProject::isExecutionRoot)
            .findFirst()
            .orElse(any.session().getTopLevelProject());
    return new Aggregate(new MavenModule(any.session(), top, any.jar(), any.log()));
  }

  /** What the goal does. */
  void reportAndCheck() throws IOException, MojoFailureException {
    Milestone.AGGREGATED.pass(top.project());
    report(describe());
    top.run("check", projectFile());
  }

  /** Does for the aggregate what the build did for its modules. Only a threshold can fail it. */
  void conclude() {
    MavenSession session = top.session();
    List<MavenProject> modules = session.getProjects();
    boolean isWanted =
        modules.stream().filter(MavenModule::hasCode).count() > 1
            || Milestone.AGGREGATE_WANTED.isPassed(session);
    boolean reports = modules.stream().anyMatch(it -> Stage.of(it) == Stage.REPORTED);
    // A part of the build cannot be held to the thresholds of the whole.
    boolean checks =
        Milestone.CHECKED.isPassed(session)
            && modules.size() == session.getAllProjects().size()
            && !session.getResult().hasExceptions();
    if (!isWanted || !(reports || checks) || Milestone.AGGREGATED.isPassed(session)) {
      return;
    }
    try {
      top.log().info("");
      List<MavenModule> admitted = describe();
      if (reports) {
        reportOrWarn(admitted);
      }
      if (checks) {
        top.run("check", projectFile());
      }
    } catch (MojoFailureException failure) {
      session.getResult().addException(failure);
    } catch (IOException | RuntimeException cause) {
      top.log().warn("Pickglass could not make the aggregate: " + cause);
    }
  }

  private void reportOrWarn(List<MavenModule> modules) throws IOException, MojoFailureException {
    try {
      report(modules);
    } catch (MojoFailureException failure) {
      if (areMutated(modules)) {
        throw failure;
      }
      top.log().warn(failure.getMessage());
    }
  }

  private void report(List<MavenModule> modules) throws IOException, MojoFailureException {
    top.run("report", projectFile());
    if (areMutated(modules)) {
      top.follow("mutate", projectFile());
    }
  }

  /** Whether this build has run {@code mutate} wherever tests ran, so that it is due here too. */
  private static boolean areMutated(List<MavenModule> modules) {
    List<MavenModule> tested = modules.stream().filter(MavenModule::hasRecords).toList();
    return !tested.isEmpty()
        && tested.stream().allMatch(it -> Milestone.MUTATED.isPassedBy(it.project()));
  }

  private Path projectFile() {
    return top.output().resolve(ProjectFile.AGGREGATE).resolve(ProjectFile.NAME);
  }

  /** Writes its {@code project.toml}, and gives its modules. */
  private List<MavenModule> describe() throws IOException {
    MavenSession session = top.session();
    List<MavenModule> modules = new ArrayList<>();
    List<String> absent = new ArrayList<>();
    for (MavenProject project : session.getAllProjects()) {
      MavenModule module = new MavenModule(session, project, top.jar(), top.log());
      if (!MavenModule.hasCode(project) || isLeftOut(module)) {
        continue;
      }
      if (admit(module)) {
        modules.add(module);
      } else {
        absent.add(module.name());
      }
    }
    for (MavenModule module : List.copyOf(modules)) {
      if (module.hasRecords() && !module.hasMeasured(modules)) {
        top.log()
            .warn(
                "The last tests of %s ran in a build without the modules that it uses, and so did"
                        .formatted(module.name())
                    + " not measure them. Add -am to -pl, or run the whole build.");
        modules.remove(module);
        absent.add(module.name());
      }
    }
    if (modules.isEmpty()) {
      throw new IOException("no module's tests have run with the agent; run `mvn test` first");
    }
    new ProjectFile()
        .text("module", top.name())
        .text("tool", "maven")
        .path("root", new Layout(top.project()).root(session.getAllProjects()))
        .path("directory", top.project().getBasedir())
        .path("output", projectFile().getParent().toFile())
        .paths("modules", modules.stream().map(it -> it.projectFile().toFile()).toList())
        .texts("absent-modules", absent)
        .write(projectFile(), top.properties());
    return modules;
  }

  /** Whether the user has kept Pickglass out of a module. */
  private boolean isLeftOut(MavenModule module) {
    MavenSession session = top.session();
    return module.isSet("pickglass.skip")
        || Milestone.PREPARED.isPassed(session)
            && Stage.of(module.project()) == Stage.UNPREPARED
            && session.getResult().getBuildSummary(module.project()) instanceof BuildSuccess;
  }

  /**
   * Brings a module's {@code project.toml} up to date, unless it has tests that were not measured.
   */
  private boolean admit(MavenModule module) throws IOException {
    MavenProject project = module.project();
    boolean isUntested = !new Layout(project).hasTests();
    if (!Milestone.PREPARED.isPassed(top.session())) {
      boolean isKnown = Files.exists(module.projectFile()) && (isUntested || module.hasRecords());
      if (isKnown) {
        ProjectFile.replaceProperties(module.projectFile(), module.properties());
      }
      return isKnown;
    }
    return switch (Stage.of(project)) {
      case UNPREPARED, AGENT_KEPT_OUT -> false;
      case MEASURED, REPORTED -> module.hasRecords();
      case AWAITING_TESTS -> {
        boolean foundNone = TestWatcher.surefireKeys(project).isPresent();
        if (isUntested && !foundNone) {
          module.describe(new ProjectFile());
        }
        yield isUntested || foundNone;
      }
    };
  }
}
