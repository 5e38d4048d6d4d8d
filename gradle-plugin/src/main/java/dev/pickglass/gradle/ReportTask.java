package dev.pickglass.gradle;

import dev.pickglass.plugin.ProjectFile;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.gradle.api.GradleException;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** Prints the summary, and writes report.html and report.json. */
@UntrackedTask(because = "what it prints is its result")
public abstract class ReportTask extends PickglassTask {
  /** Whether this build has a {@code Test} task. If not, the last build's tests are reported on. */
  @Internal
  public abstract Property<Boolean> getFollowsTests();

  @TaskAction
  public void report() throws IOException {
    GradleModule module = getModule().get();
    if (getFollowsTests().get()) {
      reportOnThisBuild(module);
    } else if (Files.exists(module.projectFile())) {
      ProjectFile.replaceProperties(module.projectFile(), module.getBuildProperties().get());
      module.run("report", module.projectFile(), getLogger());
    } else {
      getLogger().warn("No tests have run with the Pickglass agent. Run the task `test` first.");
    }
  }

  private void reportOnThisBuild(GradleModule module) throws IOException {
    List<TestRun> runs = getRuns().get().all();
    for (TestRun run : runs) {
      if (run.hadObstacle()) {
        getLogger().warn("{}", Files.readString(run.obstacleFile()));
      }
    }
    List<TestRun> measured = runs.stream().filter(TestRun::hadAgent).toList();
    if (measured.isEmpty()) {
      return;
    }
    module.describe(module.projectFile(), measured);
    try {
      module.run("report", module.projectFile(), getLogger());
    } catch (GradleException failure) {
      // The user asked for tests, so their outcome is the build's.
      getLogger().warn("{}", failure.getMessage());
    }
  }
}
