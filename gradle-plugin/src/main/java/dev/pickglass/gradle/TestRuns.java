package dev.pickglass.gradle;

import dev.pickglass.plugin.BuildLock;
import dev.pickglass.plugin.ProjectFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.gradle.api.services.BuildService;
import org.gradle.api.services.BuildServiceParameters;

/**
 * A project's {@code Test} tasks that ran, or were up to date, in this build. Only they are
 * reported on: the records of any other may be of older code.
 */
public abstract class TestRuns implements BuildService<BuildServiceParameters.None>, AutoCloseable {
  private final Map<Path, TestRun> byFolder = new ConcurrentSkipListMap<>();
  private final BuildLock lock = new BuildLock();
  private volatile String mutationKeys = "";

  /** Later tasks write {@code project.toml} again, and the aggregate still needs these. */
  void keepMutationKeys(ProjectFile keys) {
    mutationKeys = keys.keys();
  }

  ProjectFile mutationKeys() {
    return new ProjectFile().with(mutationKeys);
  }

  BuildLock lock() {
    return lock;
  }

  @Override
  public void close() {
    lock.close();
  }

  void add(TestRun run) {
    byFolder.put(run.folder(), run);
  }

  List<TestRun> all() {
    return List.copyOf(byFolder.values());
  }
}
