package dev.pickglass.gradle;

import dev.pickglass.plugin.PickglassJar;
import dev.pickglass.plugin.ProjectFile;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.gradle.api.Project;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.Provider;
import org.gradle.api.provider.ProviderFactory;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.build.event.BuildEventsListenerRegistry;
import org.gradle.language.base.plugins.LifecycleBasePlugin;

/** What a project's tasks share, whether or not it has Java code. */
record Commons(GradleModule module, TaskProvider<UnpackTask> unpack, boolean isSkipped) {
  static Commons of(Project project, BuildEventsListenerRegistry events) {
    Map<String, String> properties = properties(project.getProviders());
    boolean skip = Set.of("", "true").contains(properties.getOrDefault("pickglass.skip", "false"));
    DirectoryProperty build = project.getLayout().getBuildDirectory();
    GradleModule module = project.getObjects().newInstance(GradleModule.class);
    // Projects in different folders often share a name.
    String path = project.getPath().substring(1);
    module.getModuleName().set(path.isEmpty() ? project.getName() : path);
    module.getRoot().set(project.getRootDir());
    module.getDirectory().set(project.getProjectDir());
    module.getOutput().set(build.dir("pickglass"));
    module.getJar().set(build.file("tmp/pickglass/" + PickglassJar.NAME));
    module.getBuildProperties().set(properties);

    TaskProvider<UnpackTask> unpack =
        project
            .getTasks()
            .register(
                "pickglassUnpack", UnpackTask.class, task -> task.getJar().set(module.getJar()));
    Provider<Replays> replays = Replays.register(project, events);
    project
        .getTasks()
        .withType(CommandTask.class)
        .configureEach(
            task -> {
              task.setGroup(LifecycleBasePlugin.VERIFICATION_GROUP);
              task.setEnabled(!skip);
              task.onlyIf("there are measured tests", it -> ((CommandTask) it).hasWork());
              task.getModule().set(module);
              task.getTranscript().set(build.file("tmp/pickglass/" + task.getName() + ".txt"));
              task.getReplays().set(replays);
              task.usesService(replays);
              task.dependsOn(unpack);
            });
    return new Commons(module, unpack, skip);
  }

  private static Map<String, String> properties(ProviderFactory providers) {
    Map<String, String> properties = new TreeMap<>();
    properties.putAll(providers.gradlePropertiesPrefixedBy(ProjectFile.PROPERTY_PREFIX).get());
    properties.putAll(providers.systemPropertiesPrefixedBy(ProjectFile.PROPERTY_PREFIX).get());
    return properties;
  }
}
