package dev.pickglass.gradle;

import java.util.List;
import org.gradle.api.Task;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;

/** A task that works on one project's tests. */
public interface ModuleTask extends Task {
  @Internal
  Property<GradleModule> getModule();

  @Internal
  Property<TestRuns> getRuns();

  /** Those of this build, with or without the agent. */
  default List<TestRun> runs() {
    return getRuns().get().all().stream().filter(it -> it.hadAgent() || it.hadObstacle()).toList();
  }

  default List<TestRun> measuredRuns() {
    return runs().stream().filter(TestRun::hadAgent).toList();
  }
}
