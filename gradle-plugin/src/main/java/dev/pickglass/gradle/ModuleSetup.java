package dev.pickglass.gradle;

import dev.pickglass.plugin.ProjectFile;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.file.Directory;
import org.gradle.api.file.FileCollection;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.TaskCollection;
import org.gradle.api.tasks.TaskContainer;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.compile.JavaCompile;
import org.gradle.api.tasks.testing.Test;
import org.gradle.language.base.plugins.LifecycleBasePlugin;

/**
 * Sets up a project that has the {@code java} plugin, so that every {@code Test} task is measured.
 */
record ModuleSetup(Project project, Commons commons) {
  private static final Set<String> TEST_SOURCE_SETS = Set.of("test", "testFixtures");

  void configure() {
    GradleModule module = commons.module();
    describe(module);
    Provider<TestRuns> runs =
        project
            .getGradle()
            .getSharedServices()
            .registerIfAbsent("pickglass" + project.getPath(), TestRuns.class, service -> {});

    TaskContainer tasks = project.getTasks();
    TaskCollection<Test> tests = tasks.withType(Test.class);
    TaskProvider<ReportTask> report = tasks.register("pickglassReport", ReportTask.class);
    TaskProvider<MatchesTask> matches = tasks.register("pickglassMatches", MatchesTask.class);
    TaskProvider<CheckTask> check = tasks.register("pickglassCheck", CheckTask.class);
    TaskProvider<MutateTask> mutate = tasks.register("pickglassMutate", MutateTask.class);

    tasks
        .withType(ModuleTask.class)
        .configureEach(
            task -> {
              task.setEnabled(!commons.isSkipped());
              task.getModule().set(module);
              task.getRuns().set(runs);
              task.usesService(runs);
              task.mustRunAfter(tests);
            });
    report.configure(
        task -> {
          task.setDescription("Prints what the tests missed, and writes the Pickglass reports.");
          task.getFollowsTests().set(project.provider(() -> anyIsScheduled(tests)));
          task.mustRunAfter(mutate);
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
          task.setGroup(LifecycleBasePlugin.VERIFICATION_GROUP);
          task.dependsOn(JavaPlugin.TEST_TASK_NAME, commons.unpack());
          task.mustRunAfter(report);
        });
    mutate.configure(
        task -> {
          task.setDescription("Runs the tests on mutants of the code and of the aspects.");
          task.dependsOn(JavaPlugin.TEST_TASK_NAME);
          new MutationTools(project).addTo(task);
        });
    if (commons.isSkipped()) {
      return;
    }
    offer(module, report, mutate);
    tasks.named(LifecycleBasePlugin.CHECK_TASK_NAME, task -> task.dependsOn(check));
    tests.configureEach(
        test -> {
          test.dependsOn(commons.unpack());
          test.finalizedBy(report);
          FileCollection siblings = siblingClasses(test).minus(module.getClasses());
          new TestInputs(project, test, module).declare(siblings);
          AgentAttachment.install(test, module, runs, siblings);
        });
  }

  private void describe(GradleModule module) {
    SourceSet main = sourceSet(SourceSet.MAIN_SOURCE_SET_NAME);
    TaskProvider<JavaCompile> compile =
        project.getTasks().named(main.getCompileJavaTaskName(), JavaCompile.class);
    module.getClasses().from(main.getOutput().getClassesDirs(), main.getOutput().getDirs());
    module.getSources().from(main.getAllSource().getSourceDirectories(), ProjectFile.ASPECT_ROOTS);
    module
        .getSources()
        .from((Callable<FileCollection>) () -> processorOutput(project, compile.get()));
    module.getEncoding().set(project.provider(() -> compile.get().getOptions().getEncoding()));
    sourceSets()
        .matching(sourceSet -> TEST_SOURCE_SETS.contains(sourceSet.getName()))
        .all(sourceSet -> module.getTestClasses().from(sourceSet.getOutput().getClassesDirs()));
    // Any other source set may hold the tests of a task, as `integrationTest` often does.
    sourceSets()
        .matching(sourceSet -> sourceSet != main)
        .all(other -> module.getTestSources().from(other.getAllSource().getSourceDirectories()));
    module.getTestSources().from(ProjectFile.TEST_ASPECT_ROOTS);
  }

  private static FileCollection processorOutput(Project project, JavaCompile compile) {
    Directory folder = compile.getOptions().getGeneratedSourceOutputDirectory().getOrNull();
    return folder == null ? project.files() : project.files(folder.getAsFile());
  }

  private void offer(GradleModule module, Object... earlierTasks) {
    Variant.CLASSES.offer(project).artifacts(project.provider(module.getClasses()::getFiles));

    // To depend on the tests would mean no aggregate when one fails, even with --continue.
    TaskProvider<Task> startTests =
        project
            .getTasks()
            .register("pickglassStartTests", it -> it.finalizedBy(JavaPlugin.TEST_TASK_NAME));
    TaskProvider<DescribeTask> description =
        project
            .getTasks()
            .register(
                DescribeTask.NAME,
                DescribeTask.class,
                task -> {
                  task.getTestCode().from((Callable<List<FileCollection>>) this::testCode);
                  task.getRuntimeClasspath()
                      .from(sourceSet(SourceSet.MAIN_SOURCE_SET_NAME).getRuntimeClasspath());
                  task.getFile().set(module.getOutput().file(DescribeTask.FILE));
                  task.dependsOn(startTests, task.getRuntimeClasspath());
                  task.mustRunAfter(earlierTasks);
                });
    Variant.DESCRIPTION
        .offer(project)
        .artifact(module.getOutput().file(DescribeTask.FILE), it -> it.builtBy(description));
  }

  private List<FileCollection> testCode() {
    List<Test> tests = List.copyOf(project.getTasks().withType(Test.class));
    return sourceSets().stream()
        .filter(it -> tests.stream().anyMatch(test -> holdsTestsOf(it, test)))
        .map(it -> it.getAllSource().minus(it.getResources()))
        .toList();
  }

  /** Of the measured projects on the class path of the source sets that hold a task's tests. */
  private FileCollection siblingClasses(Test test) {
    Callable<List<FileCollection>> ofSourceSets =
        () ->
            sourceSets().stream()
                .filter(it -> holdsTestsOf(it, test))
                .map(SourceSet::getRuntimeClasspathConfigurationName)
                .map(
                    it -> Variant.CLASSES.among(project, project.getConfigurations().getByName(it)))
                .toList();
    return project.files(ofSourceSets);
  }

  private static boolean holdsTestsOf(SourceSet sourceSet, Test test) {
    FileCollection folders = test.getTestClassesDirs();
    return folders != null
        && sourceSet.getOutput().getClassesDirs().getFiles().stream().anyMatch(folders::contains);
  }

  private boolean anyIsScheduled(TaskCollection<Test> tests) {
    return tests.stream().anyMatch(project.getGradle().getTaskGraph()::hasTask);
  }

  private SourceSet sourceSet(String name) {
    return sourceSets().getByName(name);
  }

  private SourceSetContainer sourceSets() {
    return project.getExtensions().getByType(SourceSetContainer.class);
  }
}
