package dev.pickglass.gradle;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.CacheableTask;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.TaskAction;

/**
 * A task that runs the jar, and that Gradle may skip.
 *
 * <p>Its one input is the jar's own digest of all that the command reads. Which tests are part of
 * the build is known only as it runs, and a source folder declared as an input would fail any build
 * in which it overlaps another task's output.
 */
@CacheableTask
public abstract class CommandTask extends DefaultTask {
  /** Stands for the build's top folder in a transcript, which another checkout may replay. */
  private static final String ROOT = "\0";

  @Internal
  public abstract Property<GradleModule> getModule();

  @Internal
  public abstract Property<Replays> getReplays();

  /** What the task printed. */
  @OutputFile
  public abstract RegularFileProperty getTranscript();

  @Input
  public String getStamp() throws IOException {
    getReplays().get().expect(getPath(), this::replay);
    return stamp();
  }

  @TaskAction
  public void run() throws IOException {
    StringBuilder transcript = new StringBuilder();
    perform(
        text -> {
          getLogger().lifecycle("{}", text);
          transcript.append(text).append('\n');
        });
    Files.writeString(transcript(), transcript.toString().strip().replace(root(), ROOT));
  }

  abstract boolean hasWork();

  /** Writes {@code project.toml}, and gives the digest for it. */
  abstract String stamp() throws IOException;

  /** Comes after {@link #stamp}. What goes to {@code output} is replayed. */
  abstract void perform(Consumer<String> output) throws IOException;

  GradleModule module() {
    return getModule().get();
  }

  private void replay() {
    try {
      String text = Files.readString(transcript());
      if (!text.isEmpty()) {
        getLogger().lifecycle("{}", text.replace(ROOT, root()));
      }
    } catch (IOException cause) {
      throw new UncheckedIOException(cause);
    }
  }

  private Path transcript() {
    return getTranscript().get().getAsFile().toPath();
  }

  private String root() {
    return module().getRoot().get().getAsFile().getAbsolutePath();
  }
}
