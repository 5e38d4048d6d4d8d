package dev.pickglass.plugin;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;

/** {@code pickglass.jar}, as a command line and as an agent. Either way it gets its own JVM. */
public record PickglassJar(Path file) {
  public static final String NAME = "pickglass.jar";

  /** The oldest Java release on which the agent runs. */
  public static final int OLDEST_JAVA = 17;

  private static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";

  /** How a process ended, and all that it printed. */
  public record Result(int exitCode, String output) {
    public boolean succeeded() {
      return exitCode == 0;
    }
  }

  /** Runs a command on the JVM that runs the build. */
  public Result run(String command, Path projectFile) throws IOException {
    return execute(commandLine(command, projectFile));
  }

  /** Runs a long command, hands on each line as it is printed, and returns the exit code. */
  public int follow(String command, Path projectFile, Consumer<String> lines) throws IOException {
    Process process =
        new ProcessBuilder(commandLine(command, projectFile)).redirectErrorStream(true).start();
    // Reading cannot be interrupted, and a build that is cancelled must end the command.
    BlockingQueue<Optional<String>> queue = new LinkedBlockingQueue<>();
    Thread reader =
        new Thread(
            () -> {
              try {
                process
                    .inputReader(StandardCharsets.UTF_8)
                    .lines()
                    .map(Optional::of)
                    .forEach(queue::add);
              } finally {
                queue.add(Optional.empty());
              }
            });
    reader.setDaemon(true);
    reader.start();
    try {
      for (Optional<String> line = queue.take(); line.isPresent(); line = queue.take()) {
        lines.accept(line.get());
      }
      return process.waitFor();
    } catch (InterruptedException interruption) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for " + command);
    } finally {
      process.toHandle().destroy();
    }
  }

  /** The {@code java} that runs the build. */
  public static String java() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }

  /** The command may have flags after it. */
  private String[] commandLine(String command, Path projectFile) {
    List<String> words = new ArrayList<>(List.of(java(), NATIVE_ACCESS, "-jar", file.toString()));
    words.addAll(List.of(command.split(" ")));
    words.add(projectFile.toString());
    return words.toArray(String[]::new);
  }

  /**
   * The options that attach the agent. They go first, so that a load-time weaver finds the file
   * that keeps it out of the agent.
   */
  public List<String> agentOptions(Path projectFile, Path workingDirectory) throws IOException {
    return List.of(
        Stack.usual(),
        NATIVE_ACCESS,
        "-javaagent:" + agentPath(projectFile, workingDirectory) + "=" + projectFile);
  }

  /** Whether this {@code java} accepts the agent's options, which came with Java 17. */
  public static boolean runsOn(String java) throws IOException {
    return execute(java, NATIVE_ACCESS, "-version").succeeded();
  }

  // The JVM ends the jar's path at its first equals sign, and has no way to escape one. A path
  // relative to the tests' folder leaves out the folders that the two have in common.
  private Path agentPath(Path projectFile, Path workingDirectory) throws IOException {
    if (!hasEqualsSign(file)) {
      return file;
    }
    Path copy = projectFile.resolveSibling(NAME);
    Files.copy(file, copy, StandardCopyOption.REPLACE_EXISTING);
    Path path = hasEqualsSign(copy) ? workingDirectory.relativize(copy) : copy;
    if (hasEqualsSign(path)) {
      throw new IOException(
          "the JVM cannot load an agent from "
              + copy
              + ", because of the '=' in that path; run the tests in the module's own folder");
    }
    return path;
  }

  private static boolean hasEqualsSign(Path path) {
    return path.toString().contains("=");
  }

  private static Result execute(String... command) throws IOException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    try {
      process.getOutputStream().close();
      byte[] output = process.getInputStream().readAllBytes();
      return new Result(process.waitFor(), new String(output, StandardCharsets.UTF_8).strip());
    } catch (InterruptedException interruption) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for " + command[0]);
    } finally {
      process.destroy();
    }
  }
}
