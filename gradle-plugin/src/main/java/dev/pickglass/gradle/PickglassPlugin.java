package dev.pickglass.gradle;

import javax.inject.Inject;
import org.gradle.api.GradleException;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.initialization.Settings;
import org.gradle.build.event.BuildEventsListenerRegistry;

/**
 * Measures a project that has the {@code java} plugin, and gives the root project the aggregate.
 * Applied to the settings, it applies itself to every project.
 */
public abstract class PickglassPlugin implements Plugin<Object> {
  @Inject
  protected abstract BuildEventsListenerRegistry getEvents();

  @Override
  public void apply(Object target) {
    if (target instanceof Settings settings) {
      settings.getGradle().beforeProject(it -> it.getPluginManager().apply(PickglassPlugin.class));
    } else if (target instanceof Project project) {
      Commons commons = Commons.of(project, getEvents());
      project
          .getPluginManager()
          .withPlugin("java", java -> new ModuleSetup(project, commons).configure());
      if (project.getPath().equals(Project.PATH_SEPARATOR)) {
        AggregateTask.register(project, commons);
      }
    } else {
      throw new GradleException("Apply dev.pickglass to a project, or to the settings.");
    }
  }
}
