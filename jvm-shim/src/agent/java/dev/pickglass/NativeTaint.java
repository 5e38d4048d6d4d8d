package dev.pickglass;

/** State coverage's part of the session in the native library. */
final class NativeTaint implements PickglassTaintCore {
  private NativeTaint() {}

  /** Starts state coverage's runtime, if the settings ask for it. */
  static void attach() {
    long[] addresses = new long[PickglassTaint.TABLES];
    if (addresses(addresses)) {
      PickglassTaint.start(new NativeTaint(), addresses);
    }
  }

  @Override
  public native int union(int one, int other);

  @Override
  public native int coarse(int label);

  @Override
  public native void check(int label, int assertion);

  @Override
  public native void lose(int label, boolean refused);

  @Override
  public native void opaque(int method);

  @Override
  public native int type(String[] lineage);

  @Override
  public native int model(int type, int tag, boolean inherited);

  @Override
  public native String[] fields(String className);

  @Override
  public native String[] link(int link);

  @Override
  public native int cell(String className, String field);

  /** Fills in the addresses. False if state coverage does not run. */
  private static native boolean addresses(long[] addresses);
}
