package dev.pickglass.gradle;

import dev.pickglass.plugin.PickglassJar;
import dev.pickglass.plugin.ProjectFile;
import dev.pickglass.plugin.Stack;
import dev.pickglass.plugin.TestJvm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.gradle.api.Action;
import org.gradle.api.GradleException;
import org.gradle.api.Task;
import org.gradle.api.file.Directory;
import org.gradle.api.file.FileCollection;
import org.gradle.api.provider.Provider;
import org.gradle.api.specs.Spec;
import org.gradle.api.tasks.testing.Test;
import org.gradle.process.CommandLineArgumentProvider;

/**
 * Attaches the agent as a {@code Test} task starts. That late, no build script can clear its
 * options, and their paths stay out of the task's cache key.
 */
final class AgentAttachment implements Action<Task>, Spec<Task> {
  private final GradleModule module;
  private final Provider<TestRuns> runs;
  private final Provider<Directory> folder;
  private final FileCollection siblings;

  private AgentAttachment(
      GradleModule module,
      Provider<TestRuns> runs,
      Provider<Directory> folder,
      FileCollection siblings) {
    this.siblings = siblings;
    this.module = module;
    this.runs = runs;
    this.folder = folder;
  }

  static void install(
      Test test, GradleModule module, Provider<TestRuns> runs, FileCollection siblings) {
    Provider<Directory> folder = module.getOutput().dir("tests/" + test.getName());
    AgentAttachment attachment = new AgentAttachment(module, runs, folder, siblings);
    test.usesService(runs);
    test.getOutputs().dir(folder).withPropertyName("pickglassRecords");
    test.getOutputs().upToDateWhen(attachment);
    test.getOutputs().doNotCacheIf("another build is at work", it -> attachment.overlaps());
    test.doFirst("Attach the Pickglass agent", attachment);
  }

  /** Gradle asks this of a task that may be up to date, and not of one that is skipped. */
  @Override
  public boolean isSatisfiedBy(Task test) {
    return !Files.exists(enrol((Test) test).overlapFile());
  }

  @Override
  public void execute(Task test) {
    try {
      attach((Test) test);
    } catch (IOException cause) {
      throw new UncheckedIOException("Pickglass could not run: " + cause, cause);
    }
  }

  private void attach(Test test) throws IOException {
    TestRun run = enrol(test);
    prepare(test, run);
    int release = release(test);
    if (release < PickglassJar.OLDEST_JAVA) {
      Files.writeString(
          run.obstacleFile(),
          "Pickglass did not measure %s: it runs on Java %d, and the agent needs Java %d or later."
                  .formatted(test.getPath(), release, PickglassJar.OLDEST_JAVA)
              + " Choose a newer javaLauncher for it, or pass -Ppickglass.skip.");
      return;
    }
    List<String> options =
        module.jar().agentOptions(run.projectFile(), test.getWorkingDir().toPath());
    List<String> stack = Stack.inPlaceOf(test.getAllJvmArgs()).stream().toList();
    // Gradle puts the providers' options after `jvmArgs`.
    test.getJvmArgumentProviders().add(0, new Added(options));
    test.getJvmArgumentProviders().add(new Added(stack));
  }

  /** Options of ours, which mutation's workers must not get. */
  private record Added(List<String> asArguments) implements CommandLineArgumentProvider {}

  private void prepare(Test test, TestRun run) throws IOException {
    Files.deleteIfExists(run.obstacleFile());
    ProjectFile keys = new ProjectFile();
    if (release(test) >= PickglassJar.OLDEST_JAVA) {
      keys.path("java", test.getJavaLauncher().get().getExecutablePath().getAsFile());
    }
    module.describe(run.projectFile(), List.of(run), keys);
    if (overlaps()) {
      Files.writeString(
          run.overlapFile(),
          "The Pickglass records of %s may hold another build's tests, until it runs again."
              .formatted(test.getPath()));
    } else {
      Files.deleteIfExists(run.overlapFile());
    }
    try {
      module.run(
          "prepare" + flags(), run.projectFile(), text -> test.getLogger().lifecycle("{}", text));
    } catch (GradleException failure) {
      // No test will run, so the report has nothing to add.
      Files.delete(run.projectFile());
      throw failure;
    }
  }

  private String flags() {
    return runs.get().lock().flags(module.getOutput().get().getAsFile().toPath());
  }

  private boolean overlaps() {
    return !flags().isEmpty();
  }

  private static int release(Test test) {
    return test.getJavaLauncher().get().getMetadata().getLanguageVersion().asInt();
  }

  private TestRun enrol(Test test) {
    TestRun run =
        new TestRun(
            folder.get().getAsFile().toPath(),
            test.getTestClassesDirs().getFiles(),
            test.getClasspath().getFiles(),
            siblings.getFiles(),
            () -> jvm(test));
    runs.get().add(run);
    return run;
  }

  private static TestJvm jvm(Test test) {
    Map<String, String> added = new HashMap<>();
    test.getEnvironment().forEach((name, value) -> added.put(name, String.valueOf(value)));
    added.entrySet().removeAll(System.getenv().entrySet());
    List<String> options = new ArrayList<>(test.getAllJvmArgs());
    options.removeIf(option -> option.startsWith("-Dorg.gradle."));
    for (CommandLineArgumentProvider provider : test.getJvmArgumentProviders()) {
      if (provider instanceof Added own) {
        own.asArguments().forEach(options::remove);
      }
    }
    return new TestJvm(
        test.getJavaLauncher().get().getExecutablePath().toString(),
        options,
        test.getWorkingDir(),
        added);
  }
}
