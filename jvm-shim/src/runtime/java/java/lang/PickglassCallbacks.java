package java.lang;

import static java.lang.PickglassElements.MISSING;
import static java.lang.PickglassLabels.coarse;
import static java.lang.PickglassLabels.union;

import java.util.ArrayList;

/**
 * Follows a probed method that was not called straight from another: a lambda, the target or the
 * advice of a proxy, a method that a library calls, or the first on its thread.
 */
final class PickglassCallbacks {
  /** How many advices may stand between a call to a proxy and its target. */
  private static final int LONGEST_CHAIN = 32;

  private PickglassCallbacks() {}

  static void enter(PickglassFrame frame, Object self, int tag, int parameters) {
    PickglassFrame call = frame.caller;
    frame.direct = call.model == PickglassModel.LAMBDA && isOpen(call) && parameters < call.count;
    if (frame.direct) {
      // The operand before the parameters is the lambda or, for an unbound reference, the receiver.
      frame.pc = call.labels[parameters];
      return;
    }
    frame.parameters = parameters;
    frame.origin = null;
    frame.lent = null;
    if (!isOpen(call)) {
      frame.self = call.depth == 0 ? Math.max(0, PickglassHandoffs.find(self)) : 0;
      frame.pc = frame.self;
      return;
    }
    if (call.model == PickglassModel.OPAQUE) {
      frame.self = 0;
      frame.pc = 0;
      return;
    }
    call.state |= PickglassFrame.CALLED_BACK;
    frame.origin = origin(call, tag);
    frame.self = self == null ? 0 : Math.max(0, known(call, self));
    boolean hasSubject =
        call.flow() != PickglassModel.IGNORE && PickglassModel.message(call.model) != 0;
    int pc = union(call.callPc(), hasSubject ? call.label(0) : 0, frame.self);
    frame.pc = call.pool == null ? pc : union(pc, call.pool.shape);
  }

  static int primitiveParameter(PickglassFrame frame, int index) {
    PickglassFrame call = frame.caller;
    if (!isOpen(call)) {
      return call.depth == 0 ? PickglassHandoffs.anything() : 0;
    }
    int label = positional(frame, index);
    return label == MISSING ? guess(call) : label;
  }

  static int parameter(PickglassFrame frame, Object value, int index) {
    PickglassFrame call = frame.caller;
    if (!isOpen(call)) {
      return call.depth == 0 ? Math.max(0, PickglassHandoffs.find(value)) : 0;
    }
    if (call.model == PickglassModel.OPAQUE) {
      return 0;
    }
    if (value instanceof Object[] array && PickglassProxies.unpack(call, array)) {
      return 0;
    }
    int label = positional(frame, index);
    label = label == MISSING ? known(call, value) : label;
    if (label != MISSING) {
      return label;
    }
    if (isRead(call.flow()) && PickglassKinds.nature(value) != PickglassKind.SCALAR) {
      frame.lent = frame.lent == null ? new ArrayList<>(2) : frame.lent;
      frame.lent.add(value);
    }
    // What a proxy adds to a call, such as a join point or a Method, comes from none of it.
    boolean isAdded =
        call.model == PickglassModel.DIRECT && PickglassKinds.nature(value) == PickglassKind.OTHER;
    return isAdded ? 0 : guess(call);
  }

  static void leave(PickglassFrame frame, Object value, int returned) {
    PickglassFrame call = frame.caller;
    if (frame.origin == frame) {
      return;
    }
    giveBack(frame);
    int label = union(returned, frame.self);
    if (!isOpen(call)) {
      if (call.depth == 0) {
        PickglassHandoffs.offer(value, returned == 0 ? 0 : label);
      }
    } else if (call.model == PickglassModel.OPAQUE) {
      PickglassOpaque.returned(call, value, label);
    } else if (call.flow() == PickglassModel.ASYNC || call.flow() == PickglassModel.AWAIT) {
      PickglassHandoffs.offer(value, label);
    } else if (call.pool != null && value != null) {
      PickglassStreams.returned(call.pool, value, label);
    } else if (returned != 0 || value != null) {
      gather(call, isRead(call.flow()) ? union(label, PickglassContents.deep(value)) : label);
    }
  }

  /** The library may read what a callback has put in its objects, such as a model or a response. */
  static void giveBack(PickglassFrame frame) {
    if (frame.lent != null) {
      for (Object object : frame.lent) {
        gather(frame.caller, coarse(PickglassContents.shallow(object)));
      }
      frame.lent = null;
    }
  }

  /** Adds to the result of a call that is running. */
  static void gather(PickglassFrame call, int label) {
    if (!isOpen(call)) {
      return;
    }
    if (call.model == PickglassModel.OPAQUE) {
      PickglassChecks.lose(call.context, label);
    } else {
      call.result = union(call.result, label);
    }
  }

  private static boolean isOpen(PickglassFrame call) {
    return call.tag != PickglassFrame.NO_CALL;
  }

  /** Whether code of this flow may go through a container that a getter returns to it. */
  private static boolean isRead(int flow) {
    return flow == PickglassModel.CHECK
        || flow == PickglassModel.SUMMARY
        || flow == PickglassModel.ABSORB;
  }

  /** The call to a method of this name that a chain of advice has led to here, or null. */
  private static PickglassFrame origin(PickglassFrame first, int tag) {
    if (first.tag == tag) {
      first.state |= PickglassFrame.FORWARDED;
      return first;
    }
    if (first.flow() != PickglassModel.FORWARD) {
      return null;
    }
    PickglassFrame call = first;
    for (int step = 0; step < LONGEST_CHAIN && call.depth > 1; step++) {
      boolean isCallback = !call.direct;
      call = call.caller;
      if (isCallback && call.tag == tag) {
        call.state |= PickglassFrame.FORWARDED;
        return call;
      }
    }
    return null;
  }

  /** The label of the argument that has been passed on in this parameter's position. */
  private static int positional(PickglassFrame frame, int index) {
    PickglassFrame call = frame.caller;
    if (call.flow() == PickglassModel.FORWARD
        && call.object(call.count - 1) instanceof Object[] arguments
        && arguments.length == frame.parameters) {
      return union(call.labels[0], PickglassArrays.load(arguments, arguments.length - 1 - index));
    }
    return frame.origin == null || index >= frame.origin.count
        ? MISSING
        : frame.origin.labels[index];
  }

  /** The label with which this very value went into the call, or {@code MISSING}. */
  private static int known(PickglassFrame call, Object value) {
    if (value == null || (call.state & PickglassFrame.HOLDS) == 0) {
      return MISSING;
    }
    if (call.flow() == PickglassModel.ASYNC || call.flow() == PickglassModel.AWAIT) {
      return PickglassHandoffs.find(value);
    }
    int label = call.pool == null ? MISSING : PickglassStreams.find(call.pool, value);
    if (label != MISSING) {
      return union(label, call.label(0));
    }
    for (int position = 0; position < call.count; position++) {
      if (call.object(position) == value) {
        return call.label(position);
      }
    }
    for (int position = 0; position < call.count && call.pool == null; position++) {
      Object operand = call.object(position);
      PickglassBox box =
          PickglassKinds.nature(operand) == PickglassKind.SCALAR
              ? null
              : PickglassBoxes.owner(operand);
      label = box == null ? MISSING : PickglassStreams.find(box, value);
      if (label != MISSING) {
        return union(label, call.label(position));
      }
    }
    return MISSING;
  }

  /** The label of a parameter that cannot be traced to one operand or element. */
  private static int guess(PickglassFrame call) {
    return switch (call.flow()) {
      case PickglassModel.IGNORE, PickglassModel.OPAQUE -> 0;
      case PickglassModel.PURE, PickglassModel.EITHER -> union(call.labelsFrom(0), call.result);
      case PickglassModel.ASYNC, PickglassModel.AWAIT -> PickglassHandoffs.anything();
      case PickglassModel.DIRECT -> coarse(union(call.labelsFrom(0), call.result));
      default -> {
        int inside =
            call.pool == null ? PickglassContents.shallow(call.object(0)) : call.pool.anything();
        yield union(call.label(0), coarse(union(call.labelsFrom(1), inside, call.result)));
      }
    };
  }
}
