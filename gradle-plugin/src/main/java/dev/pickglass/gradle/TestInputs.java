package dev.pickglass.gradle;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.gradle.api.Project;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.FileCollection;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.testing.Test;

/** Declares what decides the agent's records, so that a change to it runs the tests again. */
record TestInputs(Project project, Test test, GradleModule module) {
  void declare(FileCollection siblings) {
    declareSettings();
    declareContracts();
    Path root = project.getRootDir().toPath();
    test.getInputs()
        .property(
            "pickglassSiblings",
            project.provider(
                () ->
                    siblings.getFiles().stream()
                        .map(it -> it.toPath().startsWith(root) ? root.relativize(it.toPath()) : it)
                        .map(Object::toString)
                        .collect(Collectors.joining(File.pathSeparator))));
  }

  private void declareSettings() {
    File root = project.getRootDir();
    List<File> files = new ArrayList<>(List.of(new File(root, "pickglass.toml")));
    for (File folder = project.getProjectDir();
        folder != null && !folder.equals(root);
        folder = folder.getParentFile()) {
      files.add(new File(folder, "pickglass.toml"));
    }
    test.getInputs()
        .files(files)
        .withPropertyName("pickglassSettings")
        .withPathSensitivity(PathSensitivity.NONE);

    Map<String, String> forAgent = new TreeMap<>(module.getBuildProperties().get());
    forAgent.keySet().removeIf(it -> it.matches("pickglass\\.(since|(check|mutation)\\..*)"));
    test.getInputs().property("pickglassProperties", forAgent);
  }

  /** A launch block is a comment, so a change to one changes no class. */
  private void declareContracts() {
    File folder = project.file("src/test/contracts");
    ConfigurableFileCollection files = project.files(folder);
    if (folder.exists()) {
      files.from(module.getSources(), module.getTestSources());
    }
    test.getInputs()
        .files(files.getAsFileTree())
        .withPropertyName("pickglassContracts")
        .withPathSensitivity(PathSensitivity.RELATIVE);
  }
}
