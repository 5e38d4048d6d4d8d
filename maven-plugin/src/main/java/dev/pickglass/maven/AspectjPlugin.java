package dev.pickglass.maven;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.model.Plugin;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** What aspectj-maven-plugin, or one of its forks, tells ajc when it compiles the main code. */
record AspectjPlugin(MavenProject project) {
  private static final List<String> FLAGS =
      List.of(
          "XnoInline",
          "XhasMember",
          "XaddSerialVersionUID",
          "XserializableAspects",
          "parameters",
          "preserveAllLocals");

  /** Those that change the classes. The language level is read from the classes themselves. */
  List<String> options() {
    List<String> options = new ArrayList<>();
    FLAGS.stream().filter(this::isSet).forEach(flag -> options.add("-" + flag));
    if (isSet("enablePreview")) {
      options.add("--enable-preview");
    }
    for (String name : List.of("Xlint", "Xjoinpoints")) {
      value(name).ifPresent(value -> options.add("-" + name + ":" + value));
    }
    for (String name : List.of("Xlintfile", "xmlConfigured")) {
      value(name)
          .ifPresent(
              file ->
                  options.addAll(
                      List.of("-" + name, project.getBasedir().toPath().resolve(file).toString())));
    }
    String settings =
        children("Xset")
            .map(it -> it.getName() + "=" + it.getValue())
            .collect(Collectors.joining(","));
    if (!settings.isEmpty()) {
      options.add("-Xset:" + settings);
    }
    children("additionalCompilerArgs")
        .map(Xpp3Dom::getValue)
        .filter(Objects::nonNull)
        .forEach(options::add);
    return options;
  }

  /** The jars whose aspects are woven in. */
  List<File> libraries() {
    List<String> named =
        children("aspectLibraries")
            .map(it -> text(it, "groupId") + ":" + text(it, "artifactId"))
            .toList();
    return project.getArtifacts().stream()
        .filter(it -> named.contains(it.getGroupId() + ":" + it.getArtifactId()))
        .map(Artifact::getFile)
        .toList();
  }

  /** The plugin's own configuration, after that of each execution of {@code compile}. */
  Stream<Xpp3Dom> configurations() {
    return project.getBuildPlugins().stream()
        .filter(plugin -> plugin.getArtifactId().equals("aspectj-maven-plugin"))
        .flatMap(AspectjPlugin::configurationsOf);
  }

  /** The same for any compiler's plugin. */
  static Stream<Xpp3Dom> configurationsOf(Plugin plugin) {
    Stream<Object> ofExecutions =
        plugin.getExecutions().stream()
            .filter(it -> it.getGoals().contains("compile"))
            .map(it -> it.getConfiguration());
    return Stream.concat(ofExecutions, Stream.ofNullable(plugin.getConfiguration()))
        .filter(Xpp3Dom.class::isInstance)
        .map(Xpp3Dom.class::cast);
  }

  private Optional<Xpp3Dom> parameter(String name) {
    return configurations().flatMap(it -> Stream.ofNullable(it.getChild(name))).findFirst();
  }

  private Optional<String> value(String name) {
    return parameter(name).map(Xpp3Dom::getValue);
  }

  private boolean isSet(String name) {
    return value(name).map(Boolean::parseBoolean).orElse(false);
  }

  private Stream<Xpp3Dom> children(String name) {
    return parameter(name).stream().flatMap(it -> Stream.of(it.getChildren()));
  }

  private static String text(Xpp3Dom element, String child) {
    return Optional.ofNullable(element.getChild(child)).map(Xpp3Dom::getValue).orElse("");
  }
}
