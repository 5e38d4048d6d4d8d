package dev.pickglass.maven;

import java.io.IOException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Prints the summary of the last test run, and writes report.html and report.json. */
@Mojo(name = "report", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class ReportMojo extends PickglassMojo {
  @Override
  void execute(MavenModule module) throws IOException, MojoFailureException {
    Stage stage = Stage.of(module.project());
    if (stage == Stage.MEASURED || (stage == Stage.UNPREPARED && module.resumeEarlierRun())) {
      module.report();
    }
  }
}
