package dev.pickglass.gradle;

import dev.pickglass.plugin.PickglassJar;
import dev.pickglass.plugin.ProjectFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.gradle.api.GradleException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.logging.Logger;
import org.gradle.api.provider.MapProperty;
import org.gradle.api.provider.Property;

/** A project as its tasks may see it under the configuration cache, and the jar's commands. */
public abstract class GradleModule {
  public abstract Property<String> getModuleName();

  public abstract DirectoryProperty getRoot();

  public abstract DirectoryProperty getDirectory();

  public abstract DirectoryProperty getOutput();

  public abstract RegularFileProperty getJar();

  public abstract ConfigurableFileCollection getClasses();

  /** Test code that any {@code Test} task may use, beside its own. */
  public abstract ConfigurableFileCollection getTestClasses();

  public abstract ConfigurableFileCollection getSources();

  public abstract ConfigurableFileCollection getTestSources();

  public abstract Property<String> getEncoding();

  public abstract MapProperty<String, String> getBuildProperties();

  PickglassJar jar() {
    return new PickglassJar(getJar().get().getAsFile().toPath());
  }

  /** The {@code project.toml} of the reports, which covers all {@code Test} tasks of a build. */
  Path projectFile() {
    return getOutput().get().file(ProjectFile.NAME).getAsFile().toPath();
  }

  void describe(Path file, List<TestRun> runs) throws IOException {
    describe(file, runs, new ProjectFile());
  }

  /** Takes the keys that only one command needs. */
  void describe(Path file, List<TestRun> runs, ProjectFile keys) throws IOException {
    Stream<File> testClasses =
        Stream.concat(
            getTestClasses().getFiles().stream(),
            runs.stream().flatMap(run -> run.testClasses().stream()));
    keys.text("module", getModuleName().get())
        .text("tool", "gradle")
        .path("root", getRoot().get().getAsFile())
        .path("directory", getDirectory().get().getAsFile())
        .path("output", getOutput().get().getAsFile())
        .paths("records", runs.stream().map(run -> run.records().toFile()).toList())
        .paths("classes", existing(getClasses().getFiles()))
        .paths("test-classes", existing(testClasses.toList()))
        .paths("sources", existing(getSources().getFiles()))
        .paths("test-sources", existing(getTestSources().getFiles()))
        .paths("classpath", runs.stream().flatMap(run -> run.classPath().stream()).toList())
        .encoding(getEncoding().getOrElse("UTF-8"))
        .write(file, getBuildProperties().get());
  }

  /** Runs a command of the jar and shows its output in one piece, which parallel builds keep. */
  void run(String command, Path projectFile, Logger logger) throws IOException {
    PickglassJar.Result result = jar().run(command, projectFile);
    if (!result.succeeded()) {
      throw new GradleException("Pickglass " + command + " failed:\n" + result.output());
    }
    if (!result.output().isEmpty()) {
      logger.lifecycle("{}", result.output());
    }
  }

  private static List<File> existing(Collection<File> files) {
    return files.stream().filter(File::exists).toList();
  }
}
