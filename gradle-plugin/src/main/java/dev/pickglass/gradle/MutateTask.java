package dev.pickglass.gradle;

import dev.pickglass.plugin.ProjectFile;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.tasks.CacheableTask;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.OutputFile;

/** Runs the tests of the task {@code test} on mutants of the code and of the aspects. */
@CacheableTask
public abstract class MutateTask extends CommandTask implements ModuleTask {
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

  /** The report, which comes after this task, shows them. */
  @OutputFile
  public File getVerdicts() {
    return module().getOutput().get().file("mutation/results.json").getAsFile();
  }

  @Override
  boolean hasWork() {
    return true;
  }

  @Override
  String stamp() throws IOException {
    List<TestRun> runs = ofTest();
    if (runs.isEmpty()) {
      return "";
    }
    ProjectFile keys =
        runs.get(0)
            .jvm()
            .get()
            .addTo(new ProjectFile())
            .paths(ProjectFile.RUNNER_CLASSPATH, getRunnerClasspath().getFiles())
            .paths("compile-classpath", getCompileClasspath().getFiles())
            .paths("aspectj-tools", getAspectjTools().getFiles())
            .texts("ajc-options", getAjcOptions().get())
            .paths("aspect-path", getAspectPath().getFiles());
    getRuns().get().keepMutationKeys(keys);
    module().describe(module().projectFile(), runs, keys);
    return module().stamp("mutate", module().projectFile());
  }

  @Override
  void perform(Consumer<String> output) throws IOException {
    if (ofTest().isEmpty()) {
      output.accept(
          "Pickglass runs no mutants in %s: the task `test` ran no tests with the agent."
              .formatted(module().getModuleName().get()));
    } else {
      module().follow("mutate", module().projectFile(), it -> getLogger().lifecycle("{}", it));
    }
  }

  private List<TestRun> ofTest() {
    return measuredRuns().stream()
        .filter(run -> run.folder().endsWith(JavaPlugin.TEST_TASK_NAME))
        .toList();
  }
}
