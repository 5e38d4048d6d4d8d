package dev.pickglass.gradle;

import java.io.IOException;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** Fails the build if its tests miss a threshold, or advice matches other than is listed. */
@UntrackedTask(because = "what it prints is its result")
public abstract class CheckTask extends PickglassTask {
  @TaskAction
  public void check() throws IOException {
    runOnTests("check");
  }
}
