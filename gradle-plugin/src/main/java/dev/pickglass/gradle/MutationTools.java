package dev.pickglass.gradle;

import dev.pickglass.plugin.Companions;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.gradle.api.GradleException;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.artifacts.Dependency;
import org.gradle.api.artifacts.result.ResolvedComponentResult;
import org.gradle.api.file.FileCollection;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.api.provider.Provider;

/** Finds the compilers and runners that mutation needs, and what the FreeFair plugins tell ajc. */
record MutationTools(Project project) {
  void addTo(MutateTask task) {
    task.getRunnerClasspath().from(fetched(Companions::runner));
    task.getAspectjTools().from(fetched(Companions::aspectjTools));
    task.getCompileClasspath()
        .from(project.getConfigurations().named(JavaPlugin.COMPILE_CLASSPATH_CONFIGURATION_NAME));
    task.getAspectPath()
        .from(
            (Callable<List<Configuration>>)
                () ->
                    Stream.ofNullable(project.getConfigurations().findByName("aspect"))
                        .filter(Configuration::isCanBeResolved)
                        .toList());
    task.getAjcOptions().set(project.provider(this::ajcOptions));
  }

  /** A jar that cannot be had may not be needed. If it is, the command says what for. */
  private Callable<FileCollection> fetched(Function<Companions, List<String>> wanted) {
    return () -> {
      Configuration tests =
          project
              .getConfigurations()
              .getByName(JavaPlugin.TEST_RUNTIME_CLASSPATH_CONFIGURATION_NAME);
      List<String> jars =
          tests.getIncoming().getResolutionResult().getAllComponents().stream()
              .map(ResolvedComponentResult::getModuleVersion)
              .filter(Objects::nonNull)
              .map(module -> module.getName() + "-" + module.getVersion() + ".jar")
              .toList();
      Dependency[] dependencies =
          wanted.apply(new Companions(jars)).stream()
              .map(project.getDependencies()::create)
              .toArray(Dependency[]::new);
      Configuration fetching =
          project.getConfigurations().detachedConfiguration(dependencies).setTransitive(false);
      return fetching.getIncoming().artifactView(view -> view.setLenient(true)).getFiles();
    };
  }

  /** One plugin has a task that compiles with ajc, and the other an action after javac's. */
  private List<String> ajcOptions() {
    Task compiler = project.getTasks().findByName("compileAspectj");
    Object weaver =
        project
            .getTasks()
            .getByName(JavaPlugin.COMPILE_JAVA_TASK_NAME)
            .getExtensions()
            .findByName("ajc");
    boolean compiles = project.getPluginManager().hasPlugin("io.freefair.aspectj");
    if (compiles ? compiler == null : weaver == null) {
      return List.of();
    }
    Object arguments =
        get(
            compiles ? get(compiler, "getAjcOptions") : get(weaver, "getOptions"),
            "getCompilerArgs");
    return ((List<?>) (arguments instanceof Provider<?> lazy ? lazy.get() : arguments))
        .stream().map(Object::toString).toList();
  }

  private static Object get(Object target, String getter) {
    try {
      return target.getClass().getMethod(getter).invoke(target);
    } catch (ReflectiveOperationException cause) {
      throw new GradleException(
          "Pickglass cannot read ajc's options from this version of the AspectJ plugin", cause);
    }
  }
}
