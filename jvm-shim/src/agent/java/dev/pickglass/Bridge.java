package dev.pickglass;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipFile;

/** The calls into the native library that need none of the runtime's classes. */
final class Bridge {
  private static final String PROPERTY_PREFIX = "pickglass.";

  private Bridge() {}

  static int runCommand(String[] arguments) throws IOException, URISyntaxException {
    File file = jar();
    try (ZipFile jar = new ZipFile(file)) {
      NativeLibrary.load(jar, new File("").getAbsoluteFile());
    }
    return command(arguments, properties(), file.getPath());
  }

  static File jar() throws URISyntaxException {
    return new File(Bridge.class.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  /** Our system properties, as a key without its prefix, a value, the next key and so on. */
  static String[] properties() {
    List<String> found = new ArrayList<>();
    for (String key : System.getProperties().stringPropertyNames()) {
      if (key.startsWith(PROPERTY_PREFIX)) {
        found.add(key.substring(PROPERTY_PREFIX.length()));
        found.add(System.getProperty(key));
      }
    }
    return found.toArray(new String[0]);
  }

  private static native int command(String[] arguments, String[] properties, String jar);

  /** Defines a class in the boot loader. */
  static native boolean define(byte[] classFile);
}
