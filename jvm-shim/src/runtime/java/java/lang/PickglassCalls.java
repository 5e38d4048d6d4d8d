package java.lang;

import static java.lang.PickglassLabels.coarse;
import static java.lang.PickglassLabels.union;

import java.util.Arrays;

/**
 * The caller's side of a call. Not an API.
 *
 * <p>A call that is sure to name the project's code passes only labels. Any other also chooses a
 * model, shows it the operands that it may need, starts it, and ends by asking for the result.
 */
public final class PickglassCalls {
  private PickglassCalls() {}

  /** Begins a call with no operands. {@code pc} is what decided, in this method, to make it. */
  public static void call(PickglassFrame frame, int tag, int pc) {
    begin(frame, tag, pc, 0);
  }

  /** Begins a call with one operand. */
  public static void call(PickglassFrame frame, int tag, int pc, int a) {
    frame.labels[0] = a;
    begin(frame, tag, pc, 1);
  }

  /** Begins a call with two operands. */
  public static void call(PickglassFrame frame, int tag, int pc, int a, int b) {
    int[] labels = frame.labels;
    labels[1] = a;
    labels[0] = b;
    begin(frame, tag, pc, 2);
  }

  /** Begins a call with three operands. */
  public static void call(PickglassFrame frame, int tag, int pc, int a, int b, int c) {
    int[] labels = frame.labels;
    labels[2] = a;
    labels[1] = b;
    labels[0] = c;
    begin(frame, tag, pc, 3);
  }

  /** Begins a call with four operands, or with more, of which these are the last. */
  public static void call(PickglassFrame frame, int tag, int pc, int a, int b, int c, int d) {
    int[] labels = frame.labels;
    labels[3] = a;
    labels[2] = b;
    labels[1] = c;
    labels[0] = d;
    begin(frame, tag, pc, 4);
  }

  /** Adds an operand before those that the call has. */
  public static void operand(int label, PickglassFrame frame) {
    if (frame.count == frame.labels.length) {
      int[] labels = Arrays.copyOf(frame.labels, frame.count * 2);
      frame.numbers = new int[labels.length];
      frame.objects = new Object[labels.length];
      frame.labels = labels;
    }
    frame.labels[frame.count++] = label;
  }

  /** Gives the call a model that does not depend on its receiver. */
  public static void model(PickglassFrame frame, int model) {
    frame.model = model;
    frame.messages = 0;
    frame.state = PickglassFrame.HOLDS;
    // An exception from a constructor's super() leaves no chance to release them.
    for (int index = 0; index < frame.count; index++) {
      frame.objects[index] = null;
    }
  }

  /** Gives the call the model for its receiver's class. */
  public static void on(Object receiver, PickglassFrame frame) {
    choose(receiver, frame, false);
  }

  /** As {@link #on}, for a call to a library superclass's own version of a method. */
  public static void inherited(Object receiver, PickglassFrame frame) {
    choose(receiver, frame, true);
  }

  /** Shows the model an operand, numbered from the last. */
  public static void hold(Object operand, PickglassFrame frame, int index) {
    if (frame.model != PickglassModel.DIRECT) {
      frame.objects[index] = operand;
      frame.state |= PickglassFrame.HAS_ARGUMENTS;
    }
  }

  /** Shows the model an {@code int} operand. */
  public static void hold(int operand, PickglassFrame frame, int index) {
    frame.numbers[index] = operand;
  }

  /** The model has all its operands. */
  public static void start(PickglassFrame frame) {
    if (frame.model != PickglassModel.DIRECT) {
      PickglassFlows.start(frame);
    }
  }

  /** Ends a call that gave a primitive or nothing, or that passed only labels. */
  public static int result(PickglassFrame frame) {
    return result(null, frame);
  }

  /** Ends a call that gave this reference. The receiver's label is the caller's to add. */
  public static int result(Object value, PickglassFrame frame) {
    if (frame.state == PickglassFrame.ANSWERED) {
      frame.tag = PickglassFrame.NO_CALL;
      return frame.result;
    }
    return finish(value, frame);
  }

  /** Ends a call to a library's constructor, whose object could not be shown before. */
  public static int built(Object object, PickglassFrame frame) {
    frame.objects[frame.count - 1] = object;
    frame.state |= PickglassFrame.BUILT;
    frame.model = PickglassKinds.model(object, PickglassKinds.of(object), frame.tag, true);
    frame.context.depth = frame.depth;
    try {
      return PickglassFlows.built(frame, object);
    } finally {
      frame.release();
    }
  }

  /** A branch decides whether a library changes the object in a local. Returns its new label. */
  public static int spared(int label, int condition) {
    return union(label, coarse(condition));
  }

  /** The same for the caller's object, which outlives the local. */
  public static void spared(Object object, int condition) {
    if (condition != 0 && PickglassKinds.has(object, PickglassKind.CHANGEABLE)) {
      int label = coarse(condition);
      PickglassBox box = PickglassBoxes.obtain(object, label);
      if (box != null) {
        box.owner().shape = union(box.owner().shape, label);
      }
    }
  }

  private static int finish(Object value, PickglassFrame frame) {
    frame.context.depth = frame.depth;
    try {
      return (frame.state & PickglassFrame.ANSWERED) != 0
          ? frame.result
          : PickglassFlows.finish(frame, value);
    } finally {
      frame.release();
    }
  }

  private static void begin(PickglassFrame frame, int tag, int pc, int count) {
    frame.context.depth = frame.depth;
    frame.tag = tag;
    frame.model = PickglassModel.DIRECT;
    frame.state = 0;
    frame.result = 0;
    frame.count = count;
    frame.localPc = pc;
  }

  private static void choose(Object receiver, PickglassFrame frame, boolean inherited) {
    if (receiver != null) {
      PickglassKind kind = PickglassKinds.of(receiver);
      int model = PickglassKinds.model(receiver, kind, frame.tag, inherited);
      if (model != PickglassModel.DIRECT) {
        model(frame, model);
        frame.state |= kind.nature >= PickglassKind.PROJECT ? PickglassFrame.ON_PLAIN_OBJECT : 0;
        frame.objects[frame.count - 1] = receiver;
        if (frame.count == 1) {
          PickglassFlows.start(frame);
        }
      }
    }
  }
}
