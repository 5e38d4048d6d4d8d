package java.lang;

import static java.lang.PickglassLabels.union;

import java.util.List;

/**
 * The labels of one running method, and of the call that it is making. Not an API.
 *
 * <p>A call's operands are its receiver, if it has one, and its arguments. They are numbered from
 * the last, because a lambda's body and a method reference's target agree with their interface's
 * method only at that end.
 */
public final class PickglassFrame {
  /** The {@link #tag} while no call is being made. */
  static final int NO_CALL = 0;

  /** The method that the call names has returned, and {@link #result} is its label. */
  static final int ANSWERED = 1;

  /** There may be something in {@link #objects} or {@link #pool}. */
  static final int HOLDS = 2;

  /** The code that was called has called a probed method. */
  static final int CALLED_BACK = 4;

  /** A proxy has passed the call on to a probed method. */
  static final int FORWARDED = 8;

  /** The call is to a constructor, and its first operand is the object that has been made. */
  static final int BUILT = 16;

  /** The receiver is known to be no scalar, array or JDK container. */
  static final int ON_PLAIN_OBJECT = 32;

  /** There may be something in {@link #objects} besides the receiver. */
  static final int HAS_ARGUMENTS = 64;

  final PickglassContext context;
  final PickglassFrame caller;
  final int depth;

  /** The greater, the less deep. It is never zero, so it also marks an output as executed. */
  final byte nearness;

  PickglassFrame callee;

  /**
   * What decided that this method ran, its receiver included. In a direct call the caller's part is
   * missing until {@link PickglassTaint#inherit}, which a method that only computes never needs.
   */
  int pc;

  /** Whether the caller's operands are this method's. If not, it is a callback. */
  boolean direct;

  /** A callback's receiver's label. */
  int self;

  /** The call that a proxy has passed on to this callback, or null. */
  PickglassFrame origin;

  /** How many parameters a callback has. */
  int parameters;

  /** The objects that a library has made for this callback to fill in, or null. */
  List<Object> lent;

  /** Whether this is a constructor's frame and has not yet come past {@code super()}. */
  boolean unguarded;

  /** The number of the called method's name and descriptor. */
  int tag;

  int model;
  int state;

  /** What decided, in this method, to make the call. */
  int localPc;

  int count;
  int assertion;

  /** The called method's result, or all that callbacks have returned. */
  int result;

  /** The conditions of the guards that have not thrown, if the call watches for them. */
  int survived;

  /**
   * The messages of the exceptions that callbacks have thrown, which a chain may go on to check.
   */
  int messages;

  int[] labels = new int[4];
  int[] numbers = new int[4];
  Object[] objects = new Object[4];

  /** Where the call's callbacks find their parameters' labels and leave their results'. */
  PickglassBox pool;

  PickglassFrame(PickglassContext context, PickglassFrame caller) {
    this.context = context;
    this.caller = caller;
    depth = caller == null ? 0 : caller.depth + 1;
    nearness = (byte) Math.max(1, Byte.MAX_VALUE + 1 - depth);
  }

  /** Begins a method that its caller has called by name. */
  void beginDirectly(int receiver) {
    tag = NO_CALL;
    unguarded = false;
    direct = true;
    pc = receiver;
  }

  /** Whether the call that it is making is sure to reach a method with this tag. */
  boolean names(int method) {
    return tag == method && model == PickglassModel.DIRECT;
  }

  /** By position from the first operand, as are the next two. Null if there is none. */
  Object object(int position) {
    return position < count && (state & HOLDS) != 0 ? objects[count - 1 - position] : null;
  }

  int label(int position) {
    return position < count ? labels[count - 1 - position] : 0;
  }

  int number(int position) {
    return position < count ? numbers[count - 1 - position] : 0;
  }

  /** The labels of the operands from this position on. */
  int labelsFrom(int position) {
    int all = 0;
    for (int index = count - 1 - position; index >= 0; index--) {
      all = union(all, labels[index]);
    }
    return all;
  }

  /** The {@link #pc} with the caller's part. */
  int wholePc() {
    return direct ? union(caller.callPc(), pc) : pc;
  }

  /** All that decided to make the call. */
  int callPc() {
    return union(pc, localPc);
  }

  boolean isOnPlainObject() {
    return (state & ON_PLAIN_OBJECT) != 0;
  }

  boolean hasArguments() {
    return (state & HAS_ARGUMENTS) != 0;
  }

  int flow() {
    return PickglassModel.flow(model);
  }

  /** Ends the call, so that the frame keeps none of the program's objects alive. */
  void release() {
    if ((state & HOLDS) != 0) {
      for (int index = 0; index < count; index++) {
        objects[index] = null;
      }
      pool = null;
      if (context.watcher == this) {
        context.watcher = null;
      }
      if (PickglassHandoffs.sharer == this) {
        PickglassHandoffs.unshare();
      }
    }
    tag = NO_CALL;
    state = 0;
  }
}
