package dev.pickglass.maven;

import org.apache.maven.project.MavenProject;

/** How far a module has come in this build. */
enum Stage {
  /** {@code prepare-agent} has not run. Any records are an earlier build's. */
  UNPREPARED,
  AWAITING_TESTS,
  /** Tests ran, none of them with the agent, and the user has been told why. */
  AGENT_KEPT_OUT,
  /** Tests ran with the agent, and the report is due. */
  MEASURED,
  REPORTED;

  private static final String KEY = Stage.class.getName();

  // Kept by name: a goal given on the command line may get a class loader of its own.
  static Stage of(MavenProject project) {
    return project.getContextValue(KEY) instanceof String name ? valueOf(name) : UNPREPARED;
  }

  void enter(MavenProject project) {
    project.setContextValue(KEY, name());
  }
}
