package dev.pickglass;

/** The entry point of {@code java -jar pickglass.jar}. */
public final class Main {
  private static final int WRONG_USAGE = 2;
  private static final int OUR_FAULT = 70;

  private Main() {}

  /** Hands the arguments to the core and exits with its code. */
  public static void main(String[] arguments) {
    int code;
    try {
      JavaRelease.require();
      code = Bridge.runCommand(arguments);
    } catch (UnsupportedOperationException unsupported) {
      System.err.println("error: " + unsupported.getMessage());
      code = WRONG_USAGE;
    } catch (Throwable failure) {
      System.err.println("error: Pickglass could not start: " + failure);
      code = OUR_FAULT;
    }
    System.exit(code);
  }
}
