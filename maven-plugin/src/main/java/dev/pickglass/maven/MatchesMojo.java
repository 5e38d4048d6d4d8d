package dev.pickglass.maven;

import java.io.IOException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Mojo;

/** Lists what each advice matched in the last test run, in pickglass-matches.txt. */
@Mojo(name = "matches", threadSafe = true)
public final class MatchesMojo extends PickglassMojo {
  @Override
  void execute(MavenModule module) throws IOException, MojoFailureException {
    module.runOnTests("matches");
  }
}
