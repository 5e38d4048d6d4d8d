package dev.pickglass.maven;

import java.io.IOException;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Reports on all the modules as one, in which each module's tests count for the others' code. */
@Mojo(
    name = "aggregate",
    defaultPhase = LifecyclePhase.VERIFY,
    aggregator = true,
    threadSafe = true)
public final class AggregateMojo extends PickglassMojo {
  @Parameter(defaultValue = "${mojoExecution}", readonly = true, required = true)
  private MojoExecution execution;

  @Override
  boolean appliesTo(MavenModule module) {
    return true;
  }

  @Override
  void execute(MavenModule module) throws IOException, MojoFailureException {
    if (execution.getSource() == MojoExecution.Source.CLI) {
      Aggregate.around(module).reportAndCheck();
    } else {
      // Other modules are still to be built.
      Milestone.AGGREGATE_WANTED.pass(module.project());
    }
  }
}
