package dev.pickglass.gradle;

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
public abstract class TestRuns implements BuildService<BuildServiceParameters.None> {
  private final Map<Path, TestRun> byFolder = new ConcurrentSkipListMap<>();

  void add(TestRun run) {
    byFolder.put(run.folder(), run);
  }

  List<TestRun> all() {
    return List.copyOf(byFolder.values());
  }
}
