package java.lang;

import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What the probes of contracts call. Not an API.
 *
 * <p>A call is {@link #begin}, {@code with} for each argument, {@link #enter}, and then {@code
 * returned} or {@link #thrown}. While no monitor heeds it, its event is null, and each of these
 * does nothing. None throws.
 */
public final class PickglassContracts {
  /** The monitors of all threads. */
  static final AtomicInteger LIVE = new AtomicInteger();

  /** Null unless contracts are checked. */
  static PickglassLibrary library;

  static PickglassContractCore core;

  /** Whether a violation fails its test. */
  static boolean fails;

  private PickglassContracts() {}

  /** Must run before the first probe does. */
  public static void start(PickglassContractCore core, byte[] program, boolean fails) {
    PickglassContracts.core = core;
    PickglassContracts.fails = fails;
    library = new PickglassLibrary(ByteBuffer.wrap(program));
  }

  /** Records all that is still unrecorded, as the JVM exits. */
  public static void finish() {
    if (library != null) {
      PickglassOwners.finishAll();
    }
  }

  static int policy(String name) {
    int policy = library.policies.indexOf(name);
    if (policy < 0) {
      throw new IllegalArgumentException(core.unknown(name, true));
    }
    return policy;
  }

  public static Object begin(
      Object receiver, int signature, int overload, int count, int place, int from) {
    boolean mayTrigger = library.triggered[signature] != null;
    if (!mayTrigger && LIVE.get() == 0) {
      return null;
    }
    PickglassTrack track = PickglassTrack.current();
    if (track.isBusy || !(mayTrigger || track.heeds(signature))) {
      return null;
    }
    PickglassEvent call = new PickglassEvent(track, receiver, signature, count, place);
    call.from = from;
    call.overload = overload;
    call.calleeOverload = overload;
    return call;
  }

  /** A constructor has come past its call of another, so its object may be used. */
  public static void constructed(Object made) {
    PickglassTrack track = LIVE.get() == 0 ? null : PickglassTrack.current();
    if (track == null || track.isBusy) {
      return;
    }
    track.isBusy = true;
    try {
      track.constructed(made);
    } catch (Throwable failure) {
      track.abandon(failure);
    } finally {
      track.isBusy = false;
    }
  }

  /** Returns the event to end. */
  public static Object enter(Object event) {
    if (!(event instanceof PickglassEvent call)) {
      return null;
    }
    call.track.isBusy = true;
    try {
      return call.track.enter(call);
    } catch (Throwable failure) {
      call.track.abandon(failure);
      return call;
    } finally {
      call.track.isBusy = false;
    }
  }

  /** The event may be one that has ended. */
  public static void thrown(Object exception, Object event) {
    if (event != null) {
      end((PickglassEvent) event, exception, true);
    }
  }

  private static void end(PickglassEvent call, Object result, boolean threw) {
    if (call.hasEnded) {
      return;
    }
    call.track.isBusy = true;
    try {
      call.track.end(call, result, threw);
    } catch (Throwable failure) {
      call.track.abandon(failure);
    } finally {
      call.track.isBusy = false;
    }
  }

  /**
   * As {@link #begin}, for a launch block and the variables that it reads. Null while the launcher
   * that the block made before is still there.
   */
  public static Object launching(Object launcher, Object self, int launch, int count) {
    PickglassTrack track = PickglassTrack.current();
    if (track.isBusy || (launcher instanceof PickglassLauncher made && !made.isDestroyed)) {
      return null;
    }
    return new PickglassEvent(track, self, launch, count + 1, PickglassEvent.AT_CALL).with(self);
  }

  /** Runs the block, and returns its launcher. */
  public static Object launch(Object event, Object launcher) {
    return event instanceof PickglassEvent values
        ? library.launches[values.signature].run(values)
        : launcher;
  }

  /** The exception is the one that leaves the launcher's block, or null. */
  public static void destroy(Object exception, Object launcher) {
    if (launcher instanceof PickglassLauncher made) {
      made.destroy("the block of its launcher ended", exception);
    }
  }

  /**
   * For {@code dev.pickglass.api}. Returns what ends the deployment, or null if none is checked.
   */
  public static Runnable deploy(String name, String policy, String context, Object[] arguments) {
    return library == null ? null : PickglassLauncher.deploy(name, policy, context, arguments);
  }

  public static Object with(Object event, boolean value) {
    return event == null ? null : ((PickglassEvent) event).with(value);
  }

  public static Object with(Object event, byte value) {
    return event == null ? null : ((PickglassEvent) event).with(value);
  }

  public static Object with(Object event, char value) {
    return event == null ? null : ((PickglassEvent) event).with(value);
  }

  public static Object with(Object event, short value) {
    return event == null ? null : ((PickglassEvent) event).with(value);
  }

  public static Object with(Object event, int value) {
    return event == null ? null : ((PickglassEvent) event).with(value);
  }

  public static Object with(Object event, long value) {
    return event == null ? null : ((PickglassEvent) event).with(value);
  }

  public static Object with(Object event, float value) {
    return event == null ? null : ((PickglassEvent) event).with(value);
  }

  public static Object with(Object event, double value) {
    return event == null ? null : ((PickglassEvent) event).with(value);
  }

  public static Object with(Object event, Object value) {
    return event == null ? null : ((PickglassEvent) event).with(value);
  }

  public static void returned(boolean result, Object event) {
    if (event != null) {
      end((PickglassEvent) event, result, false);
    }
  }

  public static void returned(byte result, Object event) {
    if (event != null) {
      end((PickglassEvent) event, result, false);
    }
  }

  public static void returned(char result, Object event) {
    if (event != null) {
      end((PickglassEvent) event, result, false);
    }
  }

  public static void returned(short result, Object event) {
    if (event != null) {
      end((PickglassEvent) event, result, false);
    }
  }

  public static void returned(int result, Object event) {
    if (event != null) {
      end((PickglassEvent) event, result, false);
    }
  }

  public static void returned(long result, Object event) {
    if (event != null) {
      end((PickglassEvent) event, result, false);
    }
  }

  public static void returned(float result, Object event) {
    if (event != null) {
      end((PickglassEvent) event, result, false);
    }
  }

  public static void returned(double result, Object event) {
    if (event != null) {
      end((PickglassEvent) event, result, false);
    }
  }

  public static void returned(Object result, Object event) {
    if (event != null) {
      end((PickglassEvent) event, result, false);
    }
  }
}
