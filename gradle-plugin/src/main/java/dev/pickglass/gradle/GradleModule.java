package dev.pickglass.gradle;

import dev.pickglass.plugin.PickglassJar;
import dev.pickglass.plugin.ProjectFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.gradle.api.GradleException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.Directory;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.MapProperty;
import org.gradle.api.provider.Property;

/** A project as its tasks may see it under the configuration cache, and the jar's commands. */
public abstract class GradleModule {
  private static final List<String> REPORTS =
      List.of(
          "report.json",
          "report.html",
          "report.sarif",
          "summary.md",
          "jacoco.xml",
          "interference.dot",
          "mutation-testing-report.json",
          "mutations.xml");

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

  /** Each file that the jar may write there. */
  static Map<String, File> reportsIn(Directory folder) {
    return REPORTS.stream().collect(Collectors.toMap(it -> it, it -> folder.file(it).getAsFile()));
  }

  /** Takes the keys that only one command needs. */
  void describe(Path file, List<TestRun> runs, ProjectFile keys) throws IOException {
    describe(file, runs, keys, runs.stream().flatMap(run -> run.classPath().stream()).toList());
  }

  void describe(Path file, List<TestRun> runs, ProjectFile keys, Collection<File> classPath)
      throws IOException {
    Stream<File> testClasses =
        Stream.concat(
            getTestClasses().getFiles().stream(),
            runs.stream().flatMap(run -> run.testClasses().stream()));
    introduce(keys, getOutput().get())
        .paths("records", runs.stream().map(run -> run.records().toFile()).toList())
        .paths("classes", existing(getClasses().getFiles()))
        .paths("test-classes", existing(testClasses.toList()))
        .paths(
            "sibling-classes", runs.stream().flatMap(run -> run.siblingClasses().stream()).toList())
        .paths("sources", existing(getSources().getFiles()))
        .paths("test-sources", existing(getTestSources().getFiles()))
        .path("build-folder", getOutput().get().getAsFile().getParentFile())
        .paths("classpath", classPath)
        .encoding(getEncoding().getOrElse("UTF-8"))
        .write(file, getBuildProperties().get());
  }

  /** Adds the keys that a module and an aggregate both have. */
  ProjectFile introduce(ProjectFile keys, Directory output) {
    return keys.text("module", getModuleName().get())
        .text("tool", "gradle")
        .path("root", getRoot().get().getAsFile())
        .path("directory", getDirectory().get().getAsFile())
        .path("output", output.getAsFile());
  }

  /** Where there is none, the command will run and say why. */
  String stamp(String command, Path projectFile) throws IOException {
    PickglassJar.Result result = jar().run("stamp " + command, projectFile);
    // The JVM may have had its own say first, as it does of JAVA_TOOL_OPTIONS.
    String output = result.output();
    return result.succeeded()
        ? output.substring(output.lastIndexOf('\n') + 1)
        : UUID.randomUUID().toString();
  }

  /** Runs a long command, and hands on each line as it comes. */
  void follow(String command, Path projectFile, Consumer<String> lines) throws IOException {
    if (jar().follow(command, projectFile, lines) != 0) {
      throw new GradleException("Pickglass " + command + " failed; it says why above.");
    }
  }

  /** Runs a command of the jar and shows its output in one piece, which parallel builds keep. */
  void run(String command, Path projectFile, Consumer<String> output) throws IOException {
    PickglassJar.Result result = jar().run(command, projectFile);
    if (!result.succeeded()) {
      throw new GradleException(
          "Pickglass " + command.split(" ")[0] + " failed:\n" + result.output());
    }
    if (!result.output().isEmpty()) {
      output.accept(result.output());
    }
  }

  private static List<File> existing(Collection<File> files) {
    return files.stream().filter(File::exists).toList();
  }
}
