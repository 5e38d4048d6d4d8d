package dev.pickglass;

/** The reason why the entry points are compiled for Java 8: an old JVM can load them to say no. */
final class JavaRelease {
  private static final int OLDEST = 17;

  private JavaRelease() {}

  static void require() {
    String release = System.getProperty("java.specification.version");
    if (release.startsWith("1.") || Integer.parseInt(release) < OLDEST) {
      throw new UnsupportedOperationException(
          "Pickglass needs Java " + OLDEST + " or later, and this JVM is Java " + release);
    }
  }
}
