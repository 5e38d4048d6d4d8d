package java.lang;

/** Probes that do nothing, so that a JVM can boot from an instrumented {@code java.base}. */
public final class PickglassProbes {
  private PickglassProbes() {}

  public static void hit(int slot) {}

  public static void use(int shadow, int row) {}

  public static void access(Object receiver, int link) {}

  public static void enterInitializer(int number) {}

  public static void leaveInitializer(int number) {}
}
