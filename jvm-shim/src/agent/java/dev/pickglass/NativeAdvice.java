package dev.pickglass;

/** Advice coverage's part of the session in the native library. */
final class NativeAdvice implements PickglassAdviceCore {
  private NativeAdvice() {}

  /** Starts advice coverage's runtime, if the settings ask for it. */
  static void attach() {
    long[] addresses = new long[PickglassAdvice.TABLES];
    if (addresses(addresses)) {
      PickglassAdvice.start(new NativeAdvice(), addresses);
    }
  }

  @Override
  public native int standing(String className);

  @Override
  public native int enter(int row, int advice);

  @Override
  public native int row(String[] chain);

  @Override
  public native int chain(String[] chain);

  @Override
  public native int bypass(int method, String[] names, int line);

  /** Fills in the addresses. False if advice coverage does not run. */
  private static native boolean addresses(long[] addresses);
}
