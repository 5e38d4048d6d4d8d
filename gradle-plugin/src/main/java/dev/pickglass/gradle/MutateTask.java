package dev.pickglass.gradle;

import dev.pickglass.plugin.ProjectFile;
import java.io.IOException;
import java.util.List;
import org.gradle.api.GradleException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** Runs the tests of the task {@code test} on mutants of the code and of the aspects. */
@UntrackedTask(because = "it keeps a history of its own, for each mutant")
public abstract class MutateTask extends PickglassTask {
  @Internal
  public abstract ConfigurableFileCollection getRunnerClasspath();

  @Internal
  public abstract ConfigurableFileCollection getCompileClasspath();

  @Internal
  public abstract ConfigurableFileCollection getAspectjTools();

  @Internal
  public abstract ConfigurableFileCollection getAspectPath();

  @Internal
  public abstract ListProperty<String> getAjcOptions();

  @TaskAction
  public void mutate() throws IOException {
    List<TestRun> runs =
        getRuns().get().all().stream()
            .filter(run -> run.folder().endsWith(JavaPlugin.TEST_TASK_NAME) && run.hadAgent())
            .toList();
    GradleModule module = getModule().get();
    if (runs.isEmpty()) {
      getLogger()
          .warn(
              "Pickglass mutates nothing in {}, since the task `test` ran no tests with the agent.",
              module.getModuleName().get());
      return;
    }
    ProjectFile keys =
        runs.get(0)
            .jvm()
            .get()
            .addTo(new ProjectFile())
            .paths("runner-classpath", getRunnerClasspath().getFiles())
            .paths("compile-classpath", getCompileClasspath().getFiles())
            .paths("aspectj-tools", getAspectjTools().getFiles())
            .texts("ajc-options", getAjcOptions().get())
            .paths("aspect-path", getAspectPath().getFiles());
    module.describe(module.projectFile(), runs, keys);
    if (module
            .jar()
            .follow("mutate", module.projectFile(), line -> getLogger().lifecycle("{}", line))
        != 0) {
      throw new GradleException("Pickglass mutate failed; it says why above.");
    }
  }
}
