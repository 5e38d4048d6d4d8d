package dev.pickglass.maven;

import java.io.IOException;
import javax.inject.Inject;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.toolchain.ToolchainManager;

/**
 * Checks the settings and the contracts, removes the previous run's records, and attaches the agent
 * to the Surefire and Failsafe runs that follow. The report is written when the module's build
 * ends.
 */
@Mojo(
    name = "prepare-agent",
    defaultPhase = LifecyclePhase.PROCESS_TEST_CLASSES,
    requiresDependencyResolution = ResolutionScope.TEST,
    threadSafe = true)
public final class PrepareAgentMojo extends PickglassMojo {
  private final ToolchainManager toolchains;

  @Parameter(defaultValue = "${mojoExecution}", readonly = true, required = true)
  private MojoExecution execution;

  @Inject
  public PrepareAgentMojo(ToolchainManager toolchains) {
    this.toolchains = toolchains;
  }

  @Override
  public void execute() throws MojoExecutionException, MojoFailureException {
    // Left undefined, a POM's @{argLine} would reach the JVM as the name of an argument file.
    project().getProperties().putIfAbsent("argLine", "");
    super.execute();
  }

  @Override
  void execute(MavenModule module) throws IOException, MojoFailureException {
    String phase = execution.getLifecyclePhase();
    TestWatcher.start(
        module, toolchains, "process-test-classes".equals(phase) || "test".equals(phase));
  }
}
