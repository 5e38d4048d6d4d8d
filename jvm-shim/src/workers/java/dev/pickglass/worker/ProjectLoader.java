package dev.pickglass.worker;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.List;
import java.util.Optional;

/**
 * Loads the project's own classes afresh, over libraries that stay warm. As on the tests' class
 * path, the project comes first. A class in an overlay stands in for the project's, at its place.
 */
final class ProjectLoader extends URLClassLoader {
  static {
    registerAsParallelCapable();
  }

  private final List<Path> overlays;
  private final List<Path> roots;

  ProjectLoader(String overlays, String project) throws MalformedURLException {
    super(Paths.urls(project), getSystemClassLoader());
    this.overlays = Paths.split(overlays);
    this.roots = Paths.split(project);
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      boolean isOwn = !name.startsWith("java.") && findResource(Paths.classFile(name)) != null;
      return isOwn ? findClass(name) : getParent().loadClass(name);
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    String file = Paths.classFile(name);
    Optional<Path> overlay = holder(overlays, file);
    if (overlay.isEmpty()) {
      return super.findClass(name);
    }
    try {
      byte[] bytes = Files.readAllBytes(overlay.get().resolve(file));
      URL location = holder(roots, file).orElse(roots.get(0)).toUri().toURL();
      return defineClass(name, bytes, 0, bytes.length, new CodeSource(location, new CodeSigner[0]));
    } catch (IOException cause) {
      throw new ClassNotFoundException(name, cause);
    }
  }

  @Override
  public URL getResource(String name) {
    URL own = findResource(name);
    return own != null ? own : getParent().getResource(name);
  }

  @Override
  public URL findResource(String name) {
    Optional<Path> overlay = name.endsWith(".class") ? holder(overlays, name) : Optional.empty();
    try {
      return overlay.isPresent()
          ? overlay.get().resolve(name).toUri().toURL()
          : super.findResource(name);
    } catch (MalformedURLException cause) {
      throw new UncheckedIOException(cause);
    }
  }

  private static Optional<Path> holder(List<Path> folders, String file) {
    return folders.stream().filter(folder -> new File(folder.toFile(), file).isFile()).findFirst();
  }
}
