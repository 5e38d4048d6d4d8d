package dev.pickglass.maven;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.project.MavenProject;

/** Binds the goals, so that {@code <extensions>true</extensions>} is all the set-up. */
public final class LifecycleParticipant extends AbstractMavenLifecycleParticipant {
  private static final Set<String> TESTING_PHASES =
      Set.of(
          "test",
          "prepare-package",
          "package",
          "pre-integration-test",
          "integration-test",
          "post-integration-test",
          "verify",
          "install",
          "deploy");

  @Override
  public void afterProjectsRead(MavenSession session) {
    testBeforeMutating(session);
    for (MavenProject project : session.getProjects()) {
      Plugin plugin = project.getPlugin("dev.pickglass:pickglass-maven-plugin");
      if (plugin != null && plugin.isExtensions() && MavenModule.hasCode(project)) {
        bind(plugin, "prepare-agent", "process-test-classes");
        bind(plugin, "check", "verify");
      }
    }
  }

  /** In the build itself, and not in a fork of it, modules find the classes of their siblings. */
  private static void testBeforeMutating(MavenSession session) {
    List<String> goals = new ArrayList<>(session.getGoals());
    for (int at = 0; at < goals.size() && !TESTING_PHASES.contains(goals.get(at)); at++) {
      if (goals.get(at).matches("(.*:)?pickglass(-maven-plugin)?(:.*)?:mutate(@.*)?")) {
        goals.add(at, "test");
        session.getRequest().setGoals(goals);
        return;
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
