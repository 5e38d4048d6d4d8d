package dev.pickglass.gradle;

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
}
