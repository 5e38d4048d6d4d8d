package dev.pickglass.gradle;

import java.io.IOException;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** Lists what each advice matches, in pickglass-matches.txt. */
@UntrackedTask(because = "its file is a source, which the user commits")
public abstract class MatchesTask extends PickglassTask {
  @TaskAction
  public void list() throws IOException {
    runOnTests("matches");
  }
}
