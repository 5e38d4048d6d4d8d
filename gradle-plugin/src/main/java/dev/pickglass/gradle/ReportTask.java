package dev.pickglass.gradle;

import dev.pickglass.plugin.ProjectFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.gradle.api.GradleException;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.CacheableTask;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.OutputFiles;

/** Prints the summary, and writes the reports. */
@CacheableTask
public abstract class ReportTask extends CommandTask implements ModuleTask {
  /** Whether this build has a {@code Test} task. If not, the last build's tests are reported on. */
  @Input
  public abstract Property<Boolean> getFollowsTests();

  @OutputFiles
  public Map<String, File> getReports() {
    return GradleModule.reportsIn(module().getOutput().get());
  }

  @Override
  boolean hasWork() {
    return !getFollowsTests().get() || !runs().isEmpty();
  }

  @Override
  String stamp() throws IOException {
    GradleModule module = module();
    getRuns().get().lock().warning().ifPresent(getLogger()::warn);
    if (!hasRecords()) {
      return obstacles().toString();
    }
    if (getFollowsTests().get()) {
      module.describe(module.projectFile(), measuredRuns(), getRuns().get().mutationKeys());
    } else {
      ProjectFile.replaceProperties(module.projectFile(), module.getBuildProperties().get());
    }
    return module.stamp("report", module.projectFile()) + obstacles() + lastFailure();
  }

  @Override
  void perform(Consumer<String> output) throws IOException {
    obstacles().forEach(output);
    try {
      if (hasRecords()) {
        module().run("report", module().projectFile(), output);
      } else if (!getFollowsTests().get()) {
        output.accept("No tests have run with the Pickglass agent. Run the task `test` first.");
      }
    } catch (GradleException failure) {
      if (!getFollowsTests().get()) {
        throw failure;
      }
      Files.writeString(failureFile(), UUID.randomUUID().toString());
      // The user asked for tests, so their outcome is the build's.
      output.accept(failure.getMessage() + "\nTo try again, run " + getPath() + " alone.");
    }
  }

  /** Gradle takes a failure that only warns for a result to keep, so each one changes the input. */
  private String lastFailure() throws IOException {
    return Files.exists(failureFile()) ? Files.readString(failureFile()) : "";
  }

  private Path failureFile() {
    return module().projectFile().resolveSibling(".failure");
  }

  private boolean hasRecords() {
    return getFollowsTests().get()
        ? !measuredRuns().isEmpty()
        : Files.exists(module().projectFile());
  }

  private List<String> obstacles() throws IOException {
    List<String> obstacles = new ArrayList<>();
    for (TestRun run : runs()) {
      for (Path file : List.of(run.obstacleFile(), run.overlapFile())) {
        if (Files.exists(file)) {
          obstacles.add(Files.readString(file));
        }
      }
    }
    return obstacles;
  }
}
