package dev.pickglass.maven;

import java.io.IOException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Fails the build if the last test run misses a threshold of pickglass.toml. */
@Mojo(name = "check", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class CheckMojo extends PickglassMojo {
  @Override
  void execute(MavenModule module) throws IOException, MojoFailureException {
    boolean testsRan =
        switch (Stage.of(module.project())) {
          case UNPREPARED -> module.resumeEarlierRun();
          case AWAITING_TESTS -> false;
          case AGENT_KEPT_OUT, MEASURED, REPORTED -> true;
        };
    if (testsRan) {
      module.reportIfDue();
      module.run("check");
    }
  }
}
