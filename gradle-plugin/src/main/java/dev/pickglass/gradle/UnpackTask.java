package dev.pickglass.gradle;

import dev.pickglass.plugin.PickglassJar;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.Objects;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.TaskAction;
import org.gradle.work.DisableCachingByDefault;

/**
 * Copies {@code pickglass.jar} out of the plugin's own jar. It is no dependency of the plugin,
 * because Gradle rewrites the classes on a plugin's class path.
 */
@DisableCachingByDefault(because = "it only copies a file")
public abstract class UnpackTask extends DefaultTask {
  @OutputFile
  public abstract RegularFileProperty getJar();

  @TaskAction
  public void unpack() throws IOException {
    try (InputStream jar = UnpackTask.class.getResourceAsStream(PickglassJar.NAME)) {
      Files.copy(
          Objects.requireNonNull(jar, "this plugin was not built by `cargo xtask dist`"),
          getJar().get().getAsFile().toPath(),
          StandardCopyOption.REPLACE_EXISTING);
    }
  }
}
