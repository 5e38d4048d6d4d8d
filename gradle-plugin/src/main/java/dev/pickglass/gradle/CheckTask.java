package dev.pickglass.gradle;

import java.io.IOException;
import java.util.List;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** Fails the build if its tests miss a threshold of pickglass.toml. */
@UntrackedTask(because = "what it prints is its result")
public abstract class CheckTask extends PickglassTask {
  @TaskAction
  public void check() throws IOException {
    List<TestRun> runs =
        getRuns().get().all().stream().filter(run -> run.hadAgent() || run.hadObstacle()).toList();
    if (!runs.isEmpty()) {
      GradleModule module = getModule().get();
      module.describe(module.projectFile(), runs);
      module.run("check", module.projectFile(), getLogger());
    }
  }
}
