package dev.pickglass;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.net.URISyntaxException;
import java.util.Enumeration;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * The agent's start-up. It runs in every test JVM, so it uses no lambdas, streams or regular
 * expressions, each of which costs tens of milliseconds on first use.
 */
final class Attachment {
  private static final String RUNTIME_FOLDER = "runtime/";
  private static final String AGENT_OPTION = "-javaagent:";

  private Attachment() {}

  static void attach(String argument, Instrumentation instrumentation)
      throws IOException, URISyntaxException {
    File project = new File(argument == null || argument.isEmpty() ? "project.toml" : argument);
    if (isAttached()) {
      System.err.println("warning: Pickglass is attached twice; " + project + " is not used");
      return;
    }
    defineRuntime(project.getAbsoluteFile().getParentFile());
    String path = project.exists() ? project.getPath() : asTyped(project.getPath());
    NativeCore.attach(path, Bridge.jar().getPath(), instrumentation);
  }

  /**
   * The JVM reads an agent's argument as UTF-8, though on Windows it is in the system's code page.
   * Its own list of options is decoded rightly.
   */
  private static String asTyped(String argument) throws IOException, URISyntaxException {
    File own = Bridge.jar().getCanonicalFile();
    for (String option : PickglassRuntime.jvmArguments()) {
      int equals = option.indexOf('=');
      if (option.startsWith(AGENT_OPTION) && equals > 0 && equals < option.length() - 1) {
        File jar = new File(option.substring(AGENT_OPTION.length(), equals));
        if (jar.getCanonicalFile().equals(own)) {
          return option.substring(equals + 1);
        }
      }
    }
    return argument;
  }

  /** Takes a folder in which the native library may be unpacked. */
  static void defineRuntime(File folder) throws IOException, URISyntaxException {
    try (ZipFile jar = new ZipFile(Bridge.jar())) {
      NativeLibrary.load(jar, folder);
      defineClasses(jar);
    }
  }

  private static boolean isAttached() {
    return Class.forName(Object.class.getModule(), "java.lang.PickglassRuntime") != null;
  }

  private static void defineClasses(ZipFile jar) throws IOException {
    for (Enumeration<? extends ZipEntry> entries = jar.entries(); entries.hasMoreElements(); ) {
      ZipEntry entry = entries.nextElement();
      if (entry.getName().startsWith(RUNTIME_FOLDER) && !entry.isDirectory()) {
        try (InputStream in = jar.getInputStream(entry)) {
          if (!Bridge.define(in.readAllBytes())) {
            throw new UnsupportedOperationException("this JVM refused " + entry.getName());
          }
        }
      }
    }
  }
}
