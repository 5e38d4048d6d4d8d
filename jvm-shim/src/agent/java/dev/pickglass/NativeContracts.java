package dev.pickglass;

/** The contracts' part of the session in the native library. */
final class NativeContracts implements PickglassContractCore {
  /** The exit code for wrong input. */
  private static final int WRONG_INPUT = 2;

  private NativeContracts() {}

  /** Starts the runtime of contracts, if the settings ask for it. */
  static void attach() {
    if (areWrong()) {
      Runtime.getRuntime().halt(WRONG_INPUT);
    }
    byte[] program = program();
    if (program != null) {
      PickglassContracts.start(new NativeContracts(), program, failTests());
    }
  }

  @Override
  public native void covered(int contract, int policy, String[] words, int[] steps, long[] strings);

  @Override
  public native String violated(String[] words, int[] numbers, long omitted);

  @Override
  public native String unknown(String name, boolean isPolicy);

  /** Whether the tests must not start. The library has said why. */
  private static native boolean areWrong();

  /** Null if there is nothing to check. */
  private static native byte[] program();

  private static native boolean failTests();
}
