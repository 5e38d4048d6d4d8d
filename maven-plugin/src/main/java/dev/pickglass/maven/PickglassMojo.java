package dev.pickglass.maven;

import dev.pickglass.plugin.PickglassJar;
import java.io.IOException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;

/** What every goal has: the module that it works on, and the switch that turns it off. */
abstract class PickglassMojo extends AbstractMojo {
  /** Turns Pickglass off. */
  @Parameter(property = "pickglass.skip", defaultValue = "false")
  private boolean skip;

  @Parameter(defaultValue = "${session}", readonly = true, required = true)
  private MavenSession session;

  @Parameter(defaultValue = "${project}", readonly = true, required = true)
  private MavenProject project;

  @Parameter(defaultValue = "${plugin}", readonly = true, required = true)
  private PluginDescriptor plugin;

  @Override
  public void execute() throws MojoExecutionException, MojoFailureException {
    if (skip) {
      return;
    }
    PickglassJar jar =
        new PickglassJar(plugin.getArtifactMap().get("dev.pickglass:pickglass").getFile().toPath());
    MavenModule module = new MavenModule(session, project, jar, getLog());
    if (!appliesTo(module)) {
      return;
    }
    BuildEvents.atEnd(session, () -> Aggregate.around(module).conclude());
    try {
      execute(module);
    } catch (IOException cause) {
      throw new MojoExecutionException("Pickglass could not run: " + cause, cause);
    }
  }

  boolean appliesTo(MavenModule module) {
    return MavenModule.hasCode(module.project());
  }

  abstract void execute(MavenModule module) throws IOException, MojoFailureException;

  MavenProject project() {
    return project;
  }
}
