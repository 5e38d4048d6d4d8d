package dev.pickglass.plugin;

import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * How the build starts the tests' JVM, without the agent.
 *
 * @param environment the variables that the build adds
 */
public record TestJvm(
    String java, List<String> options, File directory, Map<String, String> environment) {
  public ProjectFile addTo(ProjectFile file) {
    return file.text("java", java)
        .texts("jvm-options", options)
        .path("working-directory", directory)
        .texts(
            "environment",
            new TreeMap<>(environment)
                .entrySet().stream().map(it -> it.getKey() + "=" + it.getValue()).toList());
  }
}
