package dev.pickglass;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads the lists that the {@code workers} crate gives a worker. */
final class WorkerFiles {
  private WorkerFiles() {}

  static String[] list(String file) throws IOException {
    return Files.readString(Path.of(file)).split("\0");
  }

  static URL[] classPath(String file) throws IOException {
    List<URL> classPath = new ArrayList<>();
    for (String entry : list(file)) {
      classPath.add(new File(entry).toURI().toURL());
    }
    return classPath.toArray(new URL[0]);
  }
}
