package dev.pickglass.gradle;

import java.io.IOException;
import java.util.List;
import org.gradle.api.DefaultTask;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.UntrackedTask;

/** A task that runs a command of the jar on the tests' records. */
@UntrackedTask(because = "what it prints is its result")
public abstract class PickglassTask extends DefaultTask {
  @Internal
  public abstract Property<GradleModule> getModule();

  @Internal
  public abstract Property<TestRuns> getRuns();

  /** Runs a command on the tests that this build ran, if it ran any. */
  void runOnTests(String command) throws IOException {
    List<TestRun> runs =
        getRuns().get().all().stream().filter(run -> run.hadAgent() || run.hadObstacle()).toList();
    if (!runs.isEmpty()) {
      GradleModule module = getModule().get();
      module.describe(module.projectFile(), runs);
      module.run(command, module.projectFile(), getLogger());
    }
  }
}
