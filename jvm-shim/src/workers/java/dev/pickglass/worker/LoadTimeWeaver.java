package dev.pickglass.worker;

import java.io.IOException;
import java.io.InputStream;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.aspectj.bridge.MessageHandler;
import org.aspectj.weaver.loadtime.ClassLoaderWeavingAdaptor;
import org.aspectj.weaver.loadtime.DefaultWeavingContext;

/** Weaves ahead of time as the load-time weaver would, by the project's {@code aop.xml}. */
final class LoadTimeWeaver extends ClassLoaderWeavingAdaptor {
  private final MessageHandler said = new MessageHandler();
  private final List<String> errors = new ArrayList<>();
  private final Map<String, byte[]> woven = new HashMap<>();

  /**
   * Writes these classes, and those that the weaver makes, to a folder. Returns each error after
   * its class.
   */
  static List<String> weave(String classPath, String folder, List<String> names)
      throws IOException {
    LoadTimeWeaver weaver = new LoadTimeWeaver();
    try (URLClassLoader loader =
        new URLClassLoader(Paths.urls(classPath), ClassLoader.getSystemClassLoader())) {
      weaver.initialize(loader, new DefaultWeavingContext(loader));
      weaver.noteErrors("");
      weaver.generatedClassHandler =
          (name, original, made) -> weaver.woven.put(name, made == null ? original : made);
      for (String name : names) {
        try (InputStream in = loader.findResource(Paths.classFile(name)).openStream()) {
          weaver.weaveClass(name, in.readAllBytes(), false);
        }
        weaver.noteErrors(name);
      }
    }
    for (Map.Entry<String, byte[]> each : weaver.woven.entrySet()) {
      Path file = Path.of(folder, Paths.classFile(each.getKey()));
      Files.createDirectories(file.getParent());
      Files.write(file, each.getValue());
    }
    return weaver.errors;
  }

  private void noteErrors(String name) {
    Ajc.errors(said).forEach(error -> errors.addAll(List.of(name, error)));
    said.clearMessages();
  }

  /** The aspects that {@code aop.xml} defines come this way too. */
  @Override
  public byte[] weaveClass(String name, byte[] bytes, boolean mustWeave) throws IOException {
    byte[] result = super.weaveClass(name, bytes, mustWeave);
    woven.put(name, result == null ? bytes : result);
    return result;
  }

  @Override
  protected void createMessageHandler() {
    super.createMessageHandler();
    setMessageHandler(said);
  }
}
