package dev.pickglass;

import java.lang.instrument.Instrumentation;

/** The entry point of {@code -javaagent:pickglass.jar=project.toml}. */
public final class Agent {
  private Agent() {}

  /** Never throws, because the JVM would then abort before any test had run. */
  public static void premain(String argument, Instrumentation instrumentation) {
    try {
      JavaRelease.require();
      Attachment.attach(argument, instrumentation);
    } catch (UnsupportedOperationException unsupported) {
      warn(unsupported.getMessage());
    } catch (Throwable failure) {
      warn("Pickglass could not start: " + failure);
    }
  }

  private static void warn(String message) {
    System.err.println("warning: " + message + "; the tests run unmeasured");
  }
}
