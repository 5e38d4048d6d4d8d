package java.lang;

import static java.lang.PickglassLabels.union;

import jdk.internal.misc.Unsafe;

/**
 * Follows exceptions. Not an API.
 *
 * <p>An exception's label is what decided that it was thrown. Its message is apart from that, so a
 * test that only expects the exception does not check what the message was made from.
 */
public final class PickglassFaults {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();

  /** {@code getCause} can be overridden. */
  private static final long CAUSE = UNSAFE.objectFieldOffset(Throwable.class, "cause");

  private static final int DEEPEST_CAUSE = 8;

  private PickglassFaults() {}

  /** Comes before a {@code throw}. */
  public static void thrown(Object exception, int label, PickglassFrame frame) {
    frame.release();
    if (exception != null) {
      remember(exception, union(label, frame.wholePc()));
    }
  }

  /**
   * Begins a handler, and returns the exception's label.
   *
   * @param risk the operands of the last instruction that the JVM could have refused
   * @param pc what decided, in this method, that the instruction ran
   */
  public static int caught(Object exception, int risk, int pc, PickglassFrame frame) {
    frame.context.depth = frame.depth;
    try {
      boolean isCalling =
          frame.tag != PickglassFrame.NO_CALL && (frame.state & PickglassFrame.ANSWERED) == 0;
      int label = label(exception);
      if (isCalling && frame.flow() == PickglassModel.CHECK) {
        PickglassChecks.checked(frame);
      } else if (!(exception instanceof VirtualMachineError) && !isKnown(exception)) {
        // An assertion or assumption on plain values throws with no call on record, too.
        boolean isRefusal =
            exception instanceof RuntimeException && exception.getClass().getClassLoader0() == null;
        int cause =
            isCalling
                ? PickglassFlows.threw(frame)
                : isRefusal ? union(risk, pc, frame.wholePc()) : 0;
        label = union(label, cause);
        remember(exception, label);
      }
      return label;
    } finally {
      frame.release();
    }
  }

  /** An exception leaves a method. Returns its label. */
  public static int escaped(Object exception, int risk, int pc, PickglassFrame frame) {
    try {
      int label = caught(exception, risk, pc, frame);
      if (!frame.direct && frame.origin != frame) {
        PickglassCallbacks.giveBack(frame);
        PickglassCallbacks.gather(frame.caller, label);
        frame.caller.messages = union(frame.caller.messages, PickglassContents.shallow(exception));
      }
      return label;
    } finally {
      frame.context.depth = frame.caller.depth;
    }
  }

  /** What decided that an exception, or one of its causes, was thrown. */
  static int label(Object exception) {
    int label = 0;
    Object each = exception;
    for (int depth = 0; each instanceof Throwable && depth < DEEPEST_CAUSE; depth++) {
      PickglassBox box = PickglassBoxes.find(each);
      label = box == null ? label : union(label, box.shape);
      Object cause = cause(each);
      each = cause == each ? null : cause;
    }
    return label;
  }

  static Object cause(Object exception) {
    return UNSAFE.getReference(exception, CAUSE);
  }

  /** Whether a probe has seen it thrown, even with no label. */
  private static boolean isKnown(Object exception) {
    PickglassBox box = PickglassBoxes.find(exception);
    return box != null && box.cursor != 0;
  }

  private static void remember(Object exception, int label) {
    // Out of stack or heap, the less that is done here the better; and the JVM reuses these.
    if (!(exception instanceof VirtualMachineError)) {
      PickglassBox box = PickglassBoxes.obtain(exception);
      box.shape = union(box.shape, label);
      box.cursor = 1;
    }
  }
}
