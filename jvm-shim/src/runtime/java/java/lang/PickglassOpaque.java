package java.lang;

/**
 * Brackets a method that has no taint probes. Not an API. The labels of all that it can read are
 * reported as lost, so that their outputs are unmeasured and not unchecked.
 */
public final class PickglassOpaque {
  /** The tag of a call that names no probed method. */
  private static final int UNNAMED = -1;

  /**
   * In each test, a method's objects are gone through on this many calls, then ever more rarely.
   */
  private static final int ALWAYS = 64;

  /** The same for the objects that are returned to it in one call. */
  private static final int RETURNS = 4096;

  /** By method: the clock's epoch above the number of calls in it. */
  private static final long[] CALLS = new long[1 << 12];

  private PickglassOpaque() {}

  /** Begins the method that the core has given this number. */
  public static PickglassFrame enter(int tag, int method) {
    PickglassFrame frame = PickglassTaint.push();
    PickglassFrame caller = frame.caller;
    boolean isCalled = caller.tag != PickglassFrame.NO_CALL;
    frame.direct =
        caller.tag == tag && caller.model == PickglassModel.DIRECT
            || isCalled && caller.model == PickglassModel.LAMBDA;
    frame.origin = frame;
    frame.pc = 0;
    frame.tag = UNNAMED;
    frame.model = PickglassModel.OPAQUE;
    frame.state = 0;
    frame.count = 0;
    frame.localPc = 0;
    frame.assertion = 0;
    if (isCalled && caller.model != PickglassModel.OPAQUE) {
      PickglassChecks.lose(frame.context, caller.callPc());
      for (int position = 0; position < caller.count; position++) {
        PickglassChecks.lose(frame.context, caller.label(position));
      }
    }
    frame.parameters = isDue(method) ? 1 : 0;
    if (frame.parameters != 0) {
      PickglassTaint.core.opaque(method);
    }
    frame.context.depth = frame.depth;
    return frame;
  }

  /** Shows the receiver or a parameter. */
  public static void sees(Object value, PickglassFrame frame) {
    if (frame.parameters != 0) {
      PickglassChecks.lose(frame.context, PickglassContents.inspect(value));
    }
  }

  /** The method returns or throws. */
  public static void leave(PickglassFrame frame) {
    if (frame.direct) {
      frame.caller.result = 0;
      frame.caller.state |= PickglassFrame.ANSWERED;
    }
    frame.context.depth = frame.caller.depth;
  }

  /** A probed method returns to one that is not. */
  static void returned(PickglassFrame frame, Object value, int label) {
    PickglassChecks.lose(frame.context, label);
    int returns = ++frame.assertion;
    if (frame.parameters != 0 && (returns <= RETURNS || Integer.bitCount(returns) == 1)) {
      PickglassChecks.lose(frame.context, PickglassContents.inspect(value));
    }
  }

  private static boolean isDue(int method) {
    int slot = method & (CALLS.length - 1);
    long epoch = (long) PickglassChecks.epoch() << 32;
    int calls = (CALLS[slot] & -1L << 32) == epoch ? (int) CALLS[slot] + 1 : 1;
    CALLS[slot] = epoch | calls & 0xffff_ffffL;
    return calls >= 0 && calls <= ALWAYS || Integer.bitCount(calls) == 1;
  }
}
