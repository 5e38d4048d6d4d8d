package dev.pickglass.worker;

import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads the class paths in requests. */
final class Paths {
  private Paths() {}

  static List<Path> split(String path) {
    return Stream.of(path.split(File.pathSeparator))
        .filter(entry -> !entry.isEmpty())
        .map(Path::of)
        .toList();
  }

  static URL[] urls(String path) throws MalformedURLException {
    List<URL> urls = new ArrayList<>();
    for (Path entry : split(path)) {
      urls.add(entry.toUri().toURL());
    }
    return urls.toArray(new URL[0]);
  }

  /** Takes an internal name, or one with dots. */
  static String classFile(String name) {
    return name.replace('.', '/') + ".class";
  }
}
