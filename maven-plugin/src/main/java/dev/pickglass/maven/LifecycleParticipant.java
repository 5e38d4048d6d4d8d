package dev.pickglass.maven;

import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.project.MavenProject;

/** Binds the goals, so that {@code <extensions>true</extensions>} is all the set-up. */
public final class LifecycleParticipant extends AbstractMavenLifecycleParticipant {
  @Override
  public void afterProjectsRead(MavenSession session) {
    for (MavenProject project : session.getProjects()) {
      Plugin plugin = project.getPlugin("dev.pickglass:pickglass-maven-plugin");
      if (plugin != null && plugin.isExtensions() && MavenModule.hasCode(project)) {
        bind(plugin, "prepare-agent", "process-test-classes");
        bind(plugin, "check", "verify");
      }
    }
  }

  private static void bind(Plugin plugin, String goal, String phase) {
    if (plugin.getExecutions().stream().noneMatch(own -> own.getGoals().contains(goal))) {
      PluginExecution execution = new PluginExecution();
      execution.setId("default-" + goal);
      execution.setPhase(phase);
      execution.addGoal(goal);
      execution.setConfiguration(plugin.getConfiguration());
      plugin.addExecution(execution);
    }
  }
}
