package dev.pickglass.gradle;

import dev.pickglass.plugin.ProjectFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.gradle.api.GradleException;
import org.gradle.api.Project;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.artifacts.result.ResolvedComponentResult;
import org.gradle.api.artifacts.result.ResolvedDependencyResult;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.Directory;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.CacheableTask;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.OutputFiles;

/** Reports on all the projects as one, in which each one's tests count for the others' code. */
@CacheableTask
public abstract class AggregateTask extends CommandTask {
  /** What each project's {@link DescribeTask} wrote. */
  @Internal
  public abstract ConfigurableFileCollection getDescriptions();

  /** The projects that older Gradles take for the root, since they have its group and its name. */
  @Internal
  public abstract ListProperty<String> getHiddenProjects();

  @OutputFiles
  public Map<String, File> getReports() {
    return GradleModule.reportsIn(output());
  }

  static void register(Project root, Commons commons) {
    root.getTasks()
        .register(
            "pickglassAggregate",
            AggregateTask.class,
            task -> {
              task.setDescription("Runs every project's tests, and reports on them as one.");
              if (!commons.isSkipped()) {
                task.gather(root);
              }
            });
  }

  private void gather(Project root) {
    // One graph of them all would take two projects of the same group and name for one.
    for (Project project : root.getSubprojects()) {
      Configuration one =
          root.getConfigurations()
              .detachedConfiguration(
                  root.getDependencies().project(Map.of("path", project.getPath())));
      one.setTransitive(false);
      one.setCanBeConsumed(false);
      Variant.DESCRIPTION.describe(root, one.getAttributes());
      getDescriptions().from(Variant.DESCRIPTION.among(root, one));
      if (project.getName().equals(root.getName())) {
        List<String> name = List.of(project.getPath().substring(1));
        Provider<ResolvedComponentResult> graph =
            one.getIncoming().getResolutionResult().getRootComponent();
        getHiddenProjects().addAll(graph.map(it -> findsAnother(it) ? List.of() : name));
      }
    }
    root.getPluginManager()
        .withPlugin("java", it -> getDescriptions().from(root.getTasks().named(DescribeTask.NAME)));
    dependsOn(getDescriptions());
  }

  private static boolean findsAnother(ResolvedComponentResult component) {
    return component.getDependencies().stream()
        .anyMatch(
            it ->
                it instanceof ResolvedDependencyResult resolved
                    && !resolved.getSelected().getId().equals(component.getId()));
  }

  @Override
  boolean hasWork() {
    return true;
  }

  @Override
  String stamp() throws IOException {
    if (modules().isEmpty()) {
      return "";
    }
    module()
        .introduce(new ProjectFile(), output())
        .paths("modules", modules())
        .texts("absent-modules", getHiddenProjects().get())
        .write(projectFile(), module().getBuildProperties().get());
    return module().stamp(command(), projectFile());
  }

  @Override
  void perform(Consumer<String> output) throws IOException {
    if (modules().isEmpty()) {
      throw new GradleException(
          "No project has both dev.pickglass and the java plugin. To measure them all, apply"
              + " dev.pickglass in the settings file.");
    }
    module().follow(command(), projectFile(), output);
    module().run("check", projectFile(), output);
  }

  private String command() throws IOException {
    return ProjectFile.areMutated(modules()) ? "mutate" : "report";
  }

  /** A project that has no variants at all gives its default artifacts instead. */
  private List<File> modules() {
    return getDescriptions().getFiles().stream()
        .filter(it -> it.getName().equals(DescribeTask.FILE))
        .toList();
  }

  private Directory output() {
    return module().getOutput().get().dir(ProjectFile.AGGREGATE);
  }

  private Path projectFile() {
    return output().file(ProjectFile.NAME).getAsFile().toPath();
  }
}
