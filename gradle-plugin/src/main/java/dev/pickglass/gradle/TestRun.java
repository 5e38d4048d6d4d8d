package dev.pickglass.gradle;

import dev.pickglass.plugin.ProjectFile;
import dev.pickglass.plugin.TestJvm;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Supplier;

/**
 * One {@code Test} task's part in a build.
 *
 * @param folder an output of the task, so Gradle keeps it while the task is up to date, restores it
 *     from the build cache, and empties it when no test is left
 */
record TestRun(
    Path folder,
    Set<File> testClasses,
    Set<File> classPath,
    Set<File> siblingClasses,
    Supplier<TestJvm> jvm) {
  Path projectFile() {
    return folder.resolve(ProjectFile.NAME);
  }

  Path records() {
    return folder.resolve("records");
  }

  /** Says why the tests ran without the agent. */
  Path obstacleFile() {
    return folder.resolve("obstacle.txt");
  }

  /** Says that the records may be partly another build's, for as long as they are kept. */
  Path overlapFile() {
    return folder.resolve("overlap.txt");
  }

  boolean hasRecords() {
    String[] names = records().toFile().list();
    return names != null && names.length > 0;
  }

  boolean hadAgent() {
    return Files.exists(projectFile()) && !hadObstacle();
  }

  boolean hadObstacle() {
    return Files.exists(obstacleFile());
  }
}
