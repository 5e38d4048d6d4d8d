package dev.pickglass.maven;

import java.util.Map;
import java.util.Optional;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;

/** The JDKs that Surefire may choose in place of Maven's own. */
final class Toolchains {
  private static final String JDK = "jdk";

  private final ToolchainManager manager;
  private final MavenSession session;
  private final Toolchain chosenEarlier;

  /** To be called while a goal runs, since only then does Maven 4 tell the module's choice. */
  Toolchains(ToolchainManager manager, MavenSession session) {
    this.manager = manager;
    this.session = session;
    this.chosenEarlier = manager.getToolchainFromBuildContext(JDK, session);
  }

  /** What the toolchains plugin chose for the module. */
  Optional<Toolchain> chosen() {
    // Named on the command line, prepare-agent comes before that plugin.
    if (chosenEarlier == null
        && session.getCurrentProject().getPlugin("org.apache.maven.plugins:maven-toolchains-plugin")
            != null) {
      return Optional.ofNullable(manager.getToolchainFromBuildContext(JDK, session));
    }
    return Optional.ofNullable(chosenEarlier);
  }

  Optional<Toolchain> matching(Map<String, String> requirements) {
    return manager.getToolchains(session, JDK, requirements).stream().findFirst();
  }
}
