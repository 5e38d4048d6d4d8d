package java.lang;

import jdk.internal.misc.Unsafe;

/** Starts state coverage's runtime, and follows methods as they begin and return. Not an API. */
public final class PickglassTaint {
  /** How many addresses {@link #start} takes: executed outputs, cells, the clock. */
  public static final int TABLES = 3;

  static PickglassTaintCore core;
  static long[] addresses;

  private PickglassTaint() {}

  /** Must run before the first probe does. */
  public static void start(PickglassTaintCore core, long[] addresses) {
    PickglassTaint.core = core;
    PickglassTaint.addresses = addresses;
    // An initialiser that first ran on a nearly full stack could fail, and would stay failed.
    Class<?>[] classes = {
      PickglassLabels.class,
      PickglassContext.class,
      PickglassKinds.class,
      PickglassBoxes.class,
      PickglassHeaders.class,
      PickglassRations.class,
      PickglassHeap.class,
      PickglassFields.class,
      PickglassCaptures.class,
      PickglassChecks.class,
      PickglassFaults.class,
      PickglassHandoffs.class,
      PickglassOpaque.class,
      PickglassElements.class,
      PickglassArrays.class
    };
    for (Class<?> type : classes) {
      Unsafe.getUnsafe().ensureClassInitialized(type);
    }
  }

  /** Begins a static method. */
  public static PickglassFrame enter(int tag, int parameters) {
    PickglassContext context = PickglassContext.current();
    int depth = context.depth;
    PickglassFrame caller = context.frames[depth];
    // Each load that follows a store here can stall, so all is read first.
    PickglassFrame frame = caller.callee;
    if (frame == null || !caller.names(tag)) {
      return enterSlowly(null, tag, parameters);
    }
    frame.beginDirectly(0);
    context.depth = depth + 1;
    return frame;
  }

  /** Begins an instance method. Its receiver's label goes into all that it does. */
  public static PickglassFrame enter(Object self, int tag, int parameters) {
    PickglassContext context = PickglassContext.current();
    int depth = context.depth;
    PickglassFrame caller = context.frames[depth];
    PickglassFrame frame = caller.callee;
    if (frame == null || !caller.names(tag)) {
      return enterSlowly(self, tag, parameters);
    }
    frame.beginDirectly(caller.labels[parameters]);
    context.depth = depth + 1;
    return frame;
  }

  /** Begins a callback, or the first method at its depth. */
  private static PickglassFrame enterSlowly(Object self, int tag, int parameters) {
    PickglassFrame frame = push();
    if (frame.caller.names(tag)) {
      frame.beginDirectly(self == null ? 0 : frame.caller.labels[parameters]);
    } else {
      PickglassCallbacks.enter(frame, self, tag, parameters);
    }
    frame.context.depth = frame.depth;
    return frame;
  }

  /** Begins a constructor. */
  public static PickglassFrame construct(int tag, int parameters) {
    PickglassFrame frame = enter(tag, parameters);
    frame.unguarded = true;
    return frame;
  }

  /** The method that has just begun may store a value or make a call. */
  public static void inherit(PickglassFrame frame) {
    frame.pc = frame.wholePc();
  }

  /** A constructor is past {@code super()}, so it will say if an exception leaves it. */
  public static int constructed(int label, PickglassFrame frame) {
    frame.unguarded = false;
    return label;
  }

  /** Begins a class initialiser, which owes nothing to the code that happened to set it off. */
  public static PickglassFrame initialize() {
    PickglassFrame frame = push();
    frame.direct = false;
    frame.pc = 0;
    frame.origin = frame;
    frame.context.depth = frame.depth;
    return frame;
  }

  /** Begins a test method. */
  public static void test() {
    PickglassContext context = PickglassContext.current();
    // No handler can cover super(), so these are left when a framework's call to one throws.
    while (context.top().unguarded) {
      context.top().unguarded = false;
      context.depth--;
    }
    context.verification = -1;
    context.favour();
  }

  /** The label of a primitive parameter, numbered from the last. */
  public static int parameter(PickglassFrame frame, int index) {
    return frame.direct
        ? frame.caller.labels[index]
        : PickglassCallbacks.primitiveParameter(frame, index);
  }

  /** The label of a reference parameter, numbered from the last. */
  public static int parameter(Object value, PickglassFrame frame, int index) {
    return frame.direct
        ? frame.caller.labels[index]
        : PickglassCallbacks.parameter(frame, value, index);
  }

  /** Returns a primitive or nothing. */
  public static void leave(int label, PickglassFrame frame) {
    leave(null, label, frame);
  }

  /** Returns a reference. */
  public static void leave(Object value, int label, PickglassFrame frame) {
    PickglassFrame caller = frame.caller;
    PickglassContext context = frame.context;
    int depth = frame.depth - 1;
    if (frame.direct) {
      caller.state |= PickglassFrame.ANSWERED;
      caller.result = label;
    } else {
      PickglassCallbacks.leave(frame, value, label);
    }
    context.depth = depth;
  }

  /** The frame above the running one, which does not count as running until it is filled in. */
  static PickglassFrame push() {
    PickglassContext context = PickglassContext.current();
    PickglassFrame caller = context.top();
    PickglassFrame frame = caller.callee;
    if (frame == null) {
      frame = context.grow(caller);
    }
    frame.tag = PickglassFrame.NO_CALL;
    frame.unguarded = false;
    return frame;
  }
}
