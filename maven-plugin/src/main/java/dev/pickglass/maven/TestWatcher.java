package dev.pickglass.maven;

import dev.pickglass.plugin.BuildLock;
import dev.pickglass.plugin.ProjectFile;
import java.io.IOException;
import java.util.Optional;
import org.apache.maven.execution.AbstractExecutionListener;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.ToolchainManager;

/**
 * Follows one module's build: attaches the agent as each test goal starts, and reports when the
 * module ends, however it ends. Nothing here changes the build's result.
 */
final class TestWatcher extends AbstractExecutionListener {
  private static final String SUREFIRE_KEYS = TestWatcher.class.getName();

  private final MavenModule module;
  private final Toolchains toolchains;
  private final BuildLock lock = new BuildLock();
  private boolean prepared;

  /** The test goal that is running, or null. */
  private TestGoal running;

  /** Why the running goal's tests have no agent. */
  private Optional<String> obstacle = Optional.empty();

  private TestWatcher(MavenModule module, Toolchains toolchains) {
    this.module = module;
    this.toolchains = toolchains;
  }

  /** Before the classes are compiled, it is left to the agent to check contracts against them. */
  static void start(MavenModule module, ToolchainManager toolchains, boolean isCompiled)
      throws IOException, MojoFailureException {
    TestWatcher watcher = new TestWatcher(module, new Toolchains(toolchains, module.session()));
    // A build without tests keeps the last report. Should a POM run tests in spite of these
    // properties, the watcher prepares for them then.
    if (!module.isSet("skipTests") && !module.isSet("maven.test.skip")) {
      watcher.prepare(isCompiled);
    }
    Stage.AWAITING_TESTS.enter(module.project());
    Milestone.PREPARED.pass(module.project());
    BuildEvents.subscribe(module.project(), watcher);
  }

  /** The keys of {@code project.toml} that say how Surefire first ran in this build, if it has. */
  static Optional<String> surefireKeys(MavenProject project) {
    return Optional.ofNullable((String) project.getContextValue(SUREFIRE_KEYS));
  }

  /** Describes the module as it now is. The first call also starts a new run. */
  private void prepare(boolean isCompiled) throws IOException, MojoFailureException {
    ProjectFile keys = new ProjectFile();
    toolchains.chosen().map(jdk -> jdk.findTool("java")).ifPresent(java -> keys.text("java", java));
    module.describe(keys);
    if (!prepared) {
      module.run((isCompiled ? "prepare" : "prepare --uncompiled") + lock.flags(module.output()));
      prepared = true;
    }
  }

  @Override
  public void mojoStarted(ExecutionEvent event) {
    running = TestGoal.startedBy(event).orElse(null);
    if (running == null) {
      return;
    }
    try {
      // Only now are the class path and the generated source roots known.
      prepare(true);
      obstacle = running.obstacle(toolchains);
      if (obstacle.isEmpty()) {
        if (surefireKeys(module.project()).isEmpty()) {
          module
              .project()
              .setContextValue(
                  SUREFIRE_KEYS, running.jvm(toolchains).addTo(new ProjectFile()).keys());
        }
        running.addJvmOptions(
            module.jar().agentOptions(module.projectFile(), running.workingDirectory()));
      }
    } catch (IOException | MojoFailureException cause) {
      obstacle = Optional.of(cause.getMessage());
    } catch (RuntimeException fault) {
      // Thrown from a listener, it would end the build before the tests.
      module.log().debug(fault);
      obstacle = Optional.of("attaching the agent failed with " + fault);
    }
  }

  @Override
  public void mojoSucceeded(ExecutionEvent event) {
    goalEnded();
  }

  @Override
  public void mojoFailed(ExecutionEvent event) {
    goalEnded();
  }

  @Override
  public void projectSucceeded(ExecutionEvent event) {
    moduleEnded();
  }

  @Override
  public void projectFailed(ExecutionEvent event) {
    moduleEnded();
  }

  @Override
  public void forkedProjectSucceeded(ExecutionEvent event) {
    moduleEnded();
  }

  @Override
  public void forkedProjectFailed(ExecutionEvent event) {
    moduleEnded();
  }

  private void moduleEnded() {
    module.reportIfDue();
    lock.close();
  }

  private void goalEnded() {
    if (running == null) {
      return;
    }
    if (obstacle.isEmpty()) {
      // Results without records are reported too: the jar then says that the agent is missing.
      if (running.wroteResults() || module.hasRecords()) {
        Stage.MEASURED.enter(module.project());
      }
    } else if (running.wroteResults()) {
      module.log().warn("Pickglass did not measure these tests: " + obstacle.get());
      if (Stage.of(module.project()) == Stage.AWAITING_TESTS) {
        Stage.AGENT_KEPT_OUT.enter(module.project());
      }
    }
    running = null;
  }
}
