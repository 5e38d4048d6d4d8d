package java.lang;

import jdk.internal.misc.Unsafe;
import jdk.internal.misc.VM;

/**
 * Starts and ends the runtime. Not an API.
 *
 * <p>The runtime lives in {@code java.lang}, where every loader and module sees it and no weaver
 * advises it. Its classes are defined in no particular order, so none may extend another.
 */
public final class PickglassRuntime implements Runnable {
  /** How many addresses {@link #start} takes: lines, pairs, reads, cells. */
  public static final int TABLES = 4;

  /** The last of the JDK's own shutdown slots, which runs after the application's hooks. */
  private static final int SHUTDOWN_SLOT = 9;

  static PickglassCore core;
  static long[] addresses;

  private PickglassRuntime() {}

  /** The JVM's options, without the cost of starting the management API. */
  public static String[] jvmArguments() {
    String[] arguments = VM.getRuntimeArguments();
    return arguments == null ? new String[0] : arguments;
  }

  /** Must run before the first probe does. */
  public static void start(PickglassCore core, long[] addresses) {
    PickglassRuntime.core = core;
    PickglassRuntime.addresses = addresses;
    // An initialiser that first ran on a nearly full stack could fail, and would stay failed.
    Class<?>[] classes = {
      PickglassProbes.class, PickglassLinker.class, PickglassLoaders.class, PickglassShadows.class
    };
    for (Class<?> type : classes) {
      Unsafe.getUnsafe().ensureClassInitialized(type);
    }
    try {
      Shutdown.add(SHUTDOWN_SLOT, false, new PickglassRuntime());
    } catch (InternalError taken) {
      Runtime.getRuntime().addShutdownHook(new Thread(new PickglassRuntime(), "pickglass"));
    }
  }

  @Override
  public void run() {
    core.finish();
  }

  /** Reports a failure that must not reach the program under test. */
  static void failed(String what, Throwable failure) {
    try {
      core.warn("Pickglass could not " + what + ": " + failure);
    } catch (VirtualMachineError exhausted) {
      // With no stack or heap left there is no way to say it.
      return;
    }
  }
}
