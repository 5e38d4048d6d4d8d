package dev.pickglass.plugin;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The jars that mutation needs beside the tests' own, in the versions that go with those.
 *
 * @param jars the file names on the tests' class path
 */
public record Companions(Collection<String> jars) {
  /** The coordinates of what the build tool adds in order to run tests on the JUnit Platform. */
  public List<String> runner() {
    String platform = "org.junit.platform";
    return Stream.of(
            missing(platform, "junit-platform-launcher", "junit-platform-commons"),
            missing(platform, "junit-platform-engine", "junit-platform-commons"),
            missing("org.junit.jupiter", "junit-jupiter-engine", "junit-jupiter-api"))
        .flatMap(Optional::stream)
        .toList();
  }

  /** The coordinates of ajc, which must have the version of the AspectJ runtime. */
  public List<String> aspectjTools() {
    return version("aspectjrt").or(() -> version("aspectjweaver")).stream()
        .map(version -> "org.aspectj:aspectjtools:" + version)
        .toList();
  }

  private Optional<String> missing(String group, String artifact, String sibling) {
    return version(sibling)
        .filter(it -> version(artifact).isEmpty())
        .map(version -> group + ":" + artifact + ":" + version);
  }

  private Optional<String> version(String artifact) {
    Pattern name = Pattern.compile(Pattern.quote(artifact) + "-(\\d.*)\\.jar");
    return jars.stream()
        .map(name::matcher)
        .filter(Matcher::matches)
        .map(it -> it.group(1))
        .findFirst();
  }
}
