package dev.pickglass.gradle;

import dev.pickglass.plugin.ProjectFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** Describes a project, with the tests of this build, to the aggregate. */
@UntrackedTask(because = "it only writes down paths, which are this checkout's")
public abstract class DescribeTask extends DefaultTask implements ModuleTask {
  static final String NAME = "pickglassDescribe";
  static final String FILE = "module.toml";

  /** The code of the source sets that hold a {@code Test} task's tests. */
  @Internal
  public abstract ConfigurableFileCollection getTestCode();

  /** Stands for the tests' class path where there are no tests. */
  @Internal
  public abstract ConfigurableFileCollection getRuntimeClasspath();

  @OutputFile
  public abstract RegularFileProperty getFile();

  @TaskAction
  public void describe() throws IOException {
    GradleModule module = getModule().get();
    Path file = getFile().get().getAsFile().toPath();
    ProjectFile keys = getRuns().get().mutationKeys();
    if (measuredRuns().stream().anyMatch(TestRun::hasRecords)) {
      module.describe(file, measuredRuns(), keys);
    } else if (getTestCode().isEmpty()) {
      module.describe(file, List.of(), keys, getRuntimeClasspath().getFiles());
    } else {
      keys.texts("absent-modules", List.of(module.getModuleName().get()));
      module.describe(file, List.of(), keys);
    }
  }
}
