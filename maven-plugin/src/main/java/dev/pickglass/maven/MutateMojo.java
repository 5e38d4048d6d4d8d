package dev.pickglass.maven;

import dev.pickglass.plugin.Companions;
import dev.pickglass.plugin.ProjectFile;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.inject.Inject;
import org.apache.maven.lifecycle.LifecycleExecutor;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.descriptor.MojoDescriptor;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.toolchain.ToolchainManager;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResolutionException;

/**
 * Runs the tests on mutants of the code and of the aspects; first on the code itself, if this build
 * has not.
 */
@Mojo(name = "mutate", requiresDependencyResolution = ResolutionScope.TEST, threadSafe = true)
public final class MutateMojo extends PickglassMojo {
  private final ToolchainManager toolchains;
  private final LifecycleExecutor lifecycle;
  private final RepositorySystem repositories;

  @Parameter(defaultValue = "${mojoExecution}", readonly = true, required = true)
  private MojoExecution execution;

  @Inject
  public MutateMojo(
      ToolchainManager toolchains, LifecycleExecutor lifecycle, RepositorySystem repositories) {
    this.toolchains = toolchains;
    this.lifecycle = lifecycle;
    this.repositories = repositories;
  }

  @Override
  void execute(MavenModule module) throws IOException, MojoFailureException {
    if (Stage.of(project()) == Stage.UNPREPARED) {
      project().getProperties().putIfAbsent("argLine", "");
      TestWatcher.start(module, toolchains, false);
      runTests(module);
    }
    Optional<String> surefire = TestWatcher.surefireKeys(project());
    if (Stage.of(project()) == Stage.AWAITING_TESTS || surefire.isEmpty()) {
      getLog().warn("Pickglass runs no mutants in " + module.name() + ": Surefire ran no tests.");
      return;
    }
    Layout layout = new Layout(project());
    Companions companions =
        new Companions(layout.testClassPath().stream().map(File::getName).toList());
    AspectjPlugin aspectj = new AspectjPlugin(project());
    module.mutate(
        new ProjectFile()
            .with(surefire.get())
            .paths(ProjectFile.RUNNER_CLASSPATH, resolve(module, companions.runner()))
            .paths("aspectj-tools", resolve(module, companions.aspectjTools()))
            .texts("ajc-options", aspectj.options())
            .paths("aspect-path", aspectj.libraries()));
  }

  /** As {@code @Execute} would, which cannot be told to leave it out. */
  private void runTests(MavenModule module) throws MojoFailureException {
    MojoDescriptor forking = execution.getMojoDescriptor().clone();
    forking.setExecutePhase("test");
    MojoExecution fork = new MojoExecution(forking, execution.getExecutionId());
    try {
      lifecycle.calculateForkedExecutions(fork, module.session());
      lifecycle.executeForkedExecutions(fork, module.session());
    } catch (Exception failure) {
      throw new MojoFailureException(failure.getMessage(), failure);
    }
  }

  /** A jar that cannot be had may not be needed. If it is, the command says what for. */
  private List<File> resolve(MavenModule module, List<String> coordinates) {
    List<File> jars = new ArrayList<>();
    for (String each : coordinates) {
      ArtifactRequest request =
          new ArtifactRequest(
              new DefaultArtifact(each), project().getRemoteProjectRepositories(), null);
      try {
        jars.add(
            repositories
                .resolveArtifact(module.session().getRepositorySession(), request)
                .getArtifact()
                .getFile());
      } catch (ArtifactResolutionException failure) {
        getLog().warn(failure.getMessage());
      }
    }
    return jars;
  }
}
