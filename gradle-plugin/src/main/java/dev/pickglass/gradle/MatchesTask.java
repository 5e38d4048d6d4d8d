package dev.pickglass.gradle;

import java.io.IOException;
import org.gradle.api.DefaultTask;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** Lists what each advice matches, in pickglass-matches.txt. */
@UntrackedTask(because = "its file is a source, which the user commits")
public abstract class MatchesTask extends DefaultTask implements ModuleTask {
  @TaskAction
  public void list() throws IOException {
    if (!runs().isEmpty()) {
      GradleModule module = getModule().get();
      module.describe(module.projectFile(), runs(), getRuns().get().mutationKeys());
      module.run("matches", module.projectFile(), text -> getLogger().lifecycle("{}", text));
    }
  }
}
