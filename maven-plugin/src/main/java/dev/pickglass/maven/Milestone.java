package dev.pickglass.maven;

import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.MavenProject;

/** What has happened in a build, as far as the aggregate at its end needs to know. */
enum Milestone {
  /** A module has been made ready for its tests, so no earlier build's records count. */
  PREPARED,
  CHECKED,
  MUTATED,
  /** A POM has bound the goal {@code aggregate} to a phase. */
  AGGREGATE_WANTED,
  AGGREGATED;

  void pass(MavenProject project) {
    project.setContextValue(key(), true);
  }

  boolean isPassed(MavenSession session) {
    return session.getAllProjects().stream().anyMatch(this::isPassedBy);
  }

  boolean isPassedBy(MavenProject project) {
    return project.getContextValue(key()) != null;
  }

  private String key() {
    return Milestone.class.getName() + "." + name();
  }
}
