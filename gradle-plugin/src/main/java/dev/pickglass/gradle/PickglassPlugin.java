package dev.pickglass.gradle;

import dev.pickglass.plugin.PickglassJar;
import dev.pickglass.plugin.ProjectFile;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.api.provider.Provider;
import org.gradle.api.provider.ProviderFactory;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.TaskCollection;
import org.gradle.api.tasks.TaskContainer;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.compile.JavaCompile;
import org.gradle.api.tasks.testing.Test;
import org.gradle.language.base.plugins.LifecycleBasePlugin;

/** Measures every {@code Test} task of a project that has the {@code java} plugin. */
public final class PickglassPlugin implements Plugin<Project> {
  private static final Set<String> TEST_SOURCE_SETS = Set.of("test", "testFixtures");

  @Override
  public void apply(Project project) {
    project.getPluginManager().withPlugin("java", java -> configure(project));
  }

  private static void configure(Project project) {
    Map<String, String> properties = properties(project.getProviders());
    boolean skip = Set.of("", "true").contains(properties.getOrDefault("pickglass.skip", "false"));
    GradleModule module = describe(project, properties);
    Provider<TestRuns> runs =
        project
            .getGradle()
            .getSharedServices()
            .registerIfAbsent("pickglass" + project.getPath(), TestRuns.class, service -> {});

    TaskContainer tasks = project.getTasks();
    TaskCollection<Test> tests = tasks.withType(Test.class);
    TaskProvider<UnpackTask> unpack =
        tasks.register(
            "pickglassUnpack", UnpackTask.class, task -> task.getJar().set(module.getJar()));
    TaskProvider<ReportTask> report = tasks.register("pickglassReport", ReportTask.class);
    TaskProvider<MatchesTask> matches = tasks.register("pickglassMatches", MatchesTask.class);
    TaskProvider<CheckTask> check = tasks.register("pickglassCheck", CheckTask.class);
    TaskProvider<MutateTask> mutate = tasks.register("pickglassMutate", MutateTask.class);

    tasks
        .withType(PickglassTask.class)
        .configureEach(
            task -> {
              task.setGroup(LifecycleBasePlugin.VERIFICATION_GROUP);
              task.setEnabled(!skip);
              task.getModule().set(module);
              task.getRuns().set(runs);
              task.usesService(runs);
              task.dependsOn(unpack);
              task.mustRunAfter(tests);
            });
    report.configure(
        task -> {
          task.setDescription("Prints what the tests missed, and writes the Pickglass reports.");
          task.getFollowsTests().set(project.provider(() -> anyIsScheduled(project, tests)));
        });
    check.configure(
        task -> {
          task.setDescription("Fails if the tests miss a threshold of pickglass.toml.");
          task.dependsOn(JavaPlugin.TEST_TASK_NAME);
          task.mustRunAfter(report, matches, mutate);
        });
    matches.configure(
        task -> {
          task.setDescription("Lists what each advice matches, in pickglass-matches.txt.");
          task.dependsOn(JavaPlugin.TEST_TASK_NAME);
          task.mustRunAfter(report);
        });
    mutate.configure(
        task -> {
          task.setDescription("Runs the tests on mutants of the code and of the aspects.");
          task.dependsOn(JavaPlugin.TEST_TASK_NAME);
          task.mustRunAfter(report);
          new MutationTools(project).addTo(task);
        });
    if (skip) {
      return;
    }
    tasks.named(LifecycleBasePlugin.CHECK_TASK_NAME, task -> task.dependsOn(check));
    tests.configureEach(
        test -> {
          test.dependsOn(unpack);
          test.finalizedBy(report);
          declareSettings(project, test, properties);
          declareContracts(project, test, module);
          AgentAttachment.install(test, module, runs);
        });
  }

  private static Map<String, String> properties(ProviderFactory providers) {
    Map<String, String> properties = new TreeMap<>();
    properties.putAll(providers.gradlePropertiesPrefixedBy(ProjectFile.PROPERTY_PREFIX).get());
    properties.putAll(providers.systemPropertiesPrefixedBy(ProjectFile.PROPERTY_PREFIX).get());
    return properties;
  }

  private static GradleModule describe(Project project, Map<String, String> properties) {
    SourceSetContainer sourceSets = project.getExtensions().getByType(SourceSetContainer.class);
    SourceSet main = sourceSets.getByName(SourceSet.MAIN_SOURCE_SET_NAME);
    TaskProvider<JavaCompile> compile =
        project.getTasks().named(main.getCompileJavaTaskName(), JavaCompile.class);
    var build = project.getLayout().getBuildDirectory();

    GradleModule module = project.getObjects().newInstance(GradleModule.class);
    module.getModuleName().set(project.getName());
    module.getRoot().set(project.getRootDir());
    module.getDirectory().set(project.getProjectDir());
    module.getOutput().set(build.dir("pickglass"));
    module.getJar().set(build.file("tmp/pickglass/" + PickglassJar.NAME));
    module.getClasses().from(main.getOutput().getClassesDirs(), main.getOutput().getDirs());
    module.getSources().from(main.getAllSource().getSourceDirectories(), ProjectFile.ASPECT_ROOTS);
    module.getEncoding().set(project.provider(() -> compile.get().getOptions().getEncoding()));
    module.getBuildProperties().set(properties);
    sourceSets
        .matching(sourceSet -> TEST_SOURCE_SETS.contains(sourceSet.getName()))
        .all(sourceSet -> module.getTestClasses().from(sourceSet.getOutput().getClassesDirs()));
    // Any other source set may hold the tests of a task, as `integrationTest` often does.
    sourceSets
        .matching(sourceSet -> sourceSet != main)
        .all(other -> module.getTestSources().from(other.getAllSource().getSourceDirectories()));
    module.getTestSources().from(ProjectFile.TEST_ASPECT_ROOTS);
    return module;
  }

  /** Settings decide what the agent records, so a change to them runs the tests again. */
  private static void declareSettings(Project project, Test test, Map<String, String> properties) {
    File root = project.getRootDir();
    List<File> files = new ArrayList<>(List.of(new File(root, "pickglass.toml")));
    for (File folder = project.getProjectDir();
        folder != null && !folder.equals(root);
        folder = folder.getParentFile()) {
      files.add(new File(folder, "pickglass.toml"));
    }
    test.getInputs()
        .files(files)
        .withPropertyName("pickglassSettings")
        .withPathSensitivity(PathSensitivity.NONE);

    Map<String, String> forAgent = new TreeMap<>(properties);
    forAgent.keySet().removeIf(name -> name.matches("pickglass\\.(check|mutation)\\..*"));
    test.getInputs().property("pickglassProperties", forAgent);
  }

  /** A launch block is a comment, so a change to one changes no class. */
  private static void declareContracts(Project project, Test test, GradleModule module) {
    File folder = project.file("src/test/contracts");
    ConfigurableFileCollection files = project.files(folder);
    if (folder.exists()) {
      files.from(module.getSources(), module.getTestSources());
    }
    test.getInputs()
        .files(files.getAsFileTree())
        .withPropertyName("pickglassContracts")
        .withPathSensitivity(PathSensitivity.RELATIVE);
  }

  private static boolean anyIsScheduled(Project project, TaskCollection<Test> tests) {
    return tests.stream().anyMatch(project.getGradle().getTaskGraph()::hasTask);
  }
}
