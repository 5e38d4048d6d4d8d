package dev.pickglass.maven;

import java.io.IOException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/**
 * Fails the build if the last test run misses a threshold, or advice matches other than is listed.
 */
@Mojo(name = "check", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class CheckMojo extends PickglassMojo {
  @Override
  void execute(MavenModule module) throws IOException, MojoFailureException {
    if (module.runOnTests("check")) {
      Milestone.CHECKED.pass(module.project());
    }
  }
}
