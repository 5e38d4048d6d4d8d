package dev.pickglass.maven;

import dev.pickglass.plugin.ProjectFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.maven.artifact.ArtifactUtils;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** Where a module's files are. */
record Layout(MavenProject project) {
  /**
   * The highest folder above the module that holds a parent or an aggregator. Parents count so that
   * a build started inside a module has the same settings and places as one started at the top.
   */
  File root(List<MavenProject> reactor) {
    List<MavenProject> candidates = new ArrayList<>(reactor);
    for (MavenProject parent = project.getParent(); parent != null; parent = parent.getParent()) {
      candidates.add(parent);
    }
    Path root = project.getBasedir().toPath();
    for (MavenProject candidate : candidates) {
      File folder = candidate.getBasedir();
      if (folder != null && root.startsWith(folder.toPath().normalize())) {
        root = folder.toPath().normalize();
      }
    }
    return root.toFile();
  }

  /** The source roots that exist, with those that only an AspectJ or Kotlin plugin knows. */
  List<File> sources() {
    List<String> roots = new ArrayList<>(project.getCompileSourceRoots());
    roots.addAll(ProjectFile.ASPECT_ROOTS);
    roots.add("src/main/kotlin");
    new AspectjPlugin(project).configurations().forEach(it -> roots.addAll(aspectRoots(it)));
    return existingFolders(roots);
  }

  List<File> testSources() {
    List<String> roots = new ArrayList<>(project.getTestCompileSourceRoots());
    roots.addAll(ProjectFile.TEST_ASPECT_ROOTS);
    roots.add("src/test/kotlin");
    return existingFolders(roots);
  }

  List<File> testClassPath() throws IOException {
    try {
      return project.getTestClasspathElements().stream().map(File::new).toList();
    } catch (DependencyResolutionRequiredException cause) {
      throw new IOException(cause.getMessage(), cause);
    }
  }

  /** The main classes of the measured modules that the tests depend on, directly or not. */
  List<File> siblingClasses(List<MavenProject> reactor) {
    Set<String> dependencies =
        project.getArtifacts().stream()
            .map(it -> ArtifactUtils.key(it.getGroupId(), it.getArtifactId(), it.getBaseVersion()))
            .collect(Collectors.toSet());
    return reactor.stream()
        .filter(it -> Stage.of(it) != Stage.UNPREPARED)
        .filter(it -> dependencies.contains(ArtifactUtils.key(it.getArtifact())))
        .map(Layout::classes)
        .toList();
  }

  static File classes(MavenProject module) {
    return new File(module.getBuild().getOutputDirectory());
  }

  /** Whether its POM names another module, which is known before any dependency is resolved. */
  boolean dependsOn(MavenProject other) {
    String wanted = ArtifactUtils.key(other.getArtifact());
    return project.getDependencies().stream()
        .anyMatch(
            it ->
                wanted.equals(
                    ArtifactUtils.key(it.getGroupId(), it.getArtifactId(), it.getVersion())));
  }

  /** The one in which the compiler reads the main sources. */
  String encoding(Map<String, String> properties) {
    Stream<Xpp3Dom> ofJavac =
        Stream.ofNullable(project.getPlugin("org.apache.maven.plugins:maven-compiler-plugin"))
            .flatMap(AspectjPlugin::configurationsOf);
    Stream<String> configured =
        Stream.concat(new AspectjPlugin(project).configurations(), ofJavac)
            .flatMap(it -> children(it, "encoding"))
            .map(Xpp3Dom::getValue);
    Stream<String> defaults =
        Stream.of("encoding", "project.build.sourceEncoding").map(properties::get);
    // Maven takes an undefined property for no value.
    return Stream.concat(configured, defaults)
        .filter(it -> it != null && !it.isBlank() && !it.startsWith("${"))
        .findFirst()
        .orElse("UTF-8");
  }

  boolean hasTests() throws IOException {
    List<String> folders = new ArrayList<>(project.getTestCompileSourceRoots());
    folders.add(project.getBuild().getTestOutputDirectory());
    for (File folder : existingFolders(folders)) {
      try (Stream<Path> files = Files.walk(folder.toPath())) {
        if (files.anyMatch(file -> file.toString().matches(".*\\.(java|class)"))) {
          return true;
        }
      }
    }
    return false;
  }

  private List<File> existingFolders(List<String> paths) {
    Path base = project.getBasedir().toPath();
    return paths.stream()
        .map(path -> base.resolve(path).toFile())
        .filter(File::isDirectory)
        .toList();
  }

  private static List<String> aspectRoots(Xpp3Dom element) {
    Stream<Xpp3Dom> baseFolders =
        children(element, "sources")
            .flatMap(sources -> Stream.of(sources.getChildren()))
            .flatMap(source -> children(source, "basedir"));
    return Stream.concat(children(element, "aspectDirectory"), baseFolders)
        .flatMap(root -> Stream.ofNullable(root.getValue()))
        .toList();
  }

  private static Stream<Xpp3Dom> children(Xpp3Dom element, String name) {
    return Stream.of(element.getChildren(name));
  }
}
