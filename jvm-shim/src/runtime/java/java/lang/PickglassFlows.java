package java.lang;

import static java.lang.PickglassLabels.coarse;
import static java.lang.PickglassLabels.union;

/**
 * Applies a call's model.
 *
 * <p>What a call stores is labelled before it starts, since another thread may take it out before
 * the call returns. All else waits until the call has finished.
 */
final class PickglassFlows {
  private PickglassFlows() {}

  static void start(PickglassFrame frame) {
    if (PickglassModel.watches(frame.model)) {
      frame.survived = 0;
      frame.context.watcher = frame;
    }
    int flow = frame.flow();
    switch (flow) {
      case PickglassModel.STORE -> store(frame);
      case PickglassModel.UPDATE -> update(frame, union(given(frame), frame.callPc()));
      case PickglassModel.ASYNC -> offer(frame);
      case PickglassModel.EACH, PickglassModel.COLLECT -> PickglassStreams.start(frame);
      default -> {
        if (flow >= PickglassModel.SIZE) {
          PickglassContainers.start(frame);
        }
      }
    }
  }

  /** The label of the result, which is null if it is primitive or there is none. */
  static int finish(PickglassFrame frame, Object value) {
    int label = result(frame, value);
    return PickglassModel.isApproximate(frame.model) && frame.flow() != PickglassModel.SUBJECT
        ? coarse(label)
        : label;
  }

  /** The label of an object that a library's constructor has made. */
  static int built(PickglassFrame frame, Object object) {
    int flow = frame.flow();
    if (flow == PickglassModel.SUMMARY || flow == PickglassModel.ABSORB) {
      return PickglassSummaries.built(frame, object);
    }
    start(frame);
    return finish(frame, object);
  }

  /** What decided that a call threw, when no probe has seen the exception before. */
  static int threw(PickglassFrame frame) {
    int flow = frame.flow();
    if (flow == PickglassModel.IGNORE || flow == PickglassModel.FAIL) {
      return 0;
    }
    Object first = frame.object(0);
    if (flow >= PickglassModel.STREAM) {
      return union(frame.labelsFrom(0), frame.callPc(), PickglassContainers.size(first));
    }
    int vague = coarse(union(PickglassContents.shallow(first), frame.result));
    return union(frame.labelsFrom(0), frame.callPc(), vague);
  }

  private static int result(PickglassFrame frame, Object value) {
    return switch (frame.flow()) {
      case PickglassModel.DIRECT -> unanswered(frame, value);
      case PickglassModel.LAMBDA -> PickglassStreams.bound(frame, value);
      case PickglassModel.SUMMARY ->
          isForwarded(frame) ? frame.result : PickglassSummaries.summary(frame, value);
      case PickglassModel.ABSORB ->
          isForwarded(frame) ? frame.result : PickglassSummaries.absorb(frame);
      case PickglassModel.INSPECT -> PickglassSummaries.inspect(frame);
      case PickglassModel.COMPONENTS -> components(frame);
      case PickglassModel.IGNORE, PickglassModel.FAIL -> 0;
      case PickglassModel.VALUE -> union(frame.labelsFrom(0), frame.result);
      case PickglassModel.FIRST -> frame.label(0);
      case PickglassModel.PURE ->
          union(frame.labelsFrom(0), frame.result, PickglassContents.ofOperands(frame, 0));
      case PickglassModel.EITHER -> either(frame, value);
      case PickglassModel.STORE -> frame.result;
      case PickglassModel.UPDATE -> updated(frame, value);
      case PickglassModel.TRUNCATE -> truncate(frame);
      case PickglassModel.FORWARD -> PickglassProxies.forwarded(frame, value);
      case PickglassModel.ARGUMENTS -> PickglassProxies.arguments(frame, value);
      case PickglassModel.ASYNC -> frame.label(0);
      case PickglassModel.AWAIT -> await(value);
      case PickglassModel.CHECK -> check(frame, value);
      case PickglassModel.SUBJECT -> PickglassChecks.subject(frame, value);
      case PickglassModel.VERIFY -> verify(frame);
      case PickglassModel.STREAM,
          PickglassModel.STAGE,
          PickglassModel.EACH,
          PickglassModel.COLLECT ->
          PickglassStreams.finish(frame, value);
      case PickglassModel.ARRAY_COPY,
          PickglassModel.FILL,
          PickglassModel.ADD_ALL,
          PickglassModel.COPY,
          PickglassModel.OF,
          PickglassModel.OF_PAIRS ->
          PickglassCopies.finish(frame, value);
      default -> PickglassContainers.finish(frame, value);
    };
  }

  private static boolean isForwarded(PickglassFrame frame) {
    return (frame.state & PickglassFrame.FORWARDED) != 0;
  }

  /** The project's method did not run: a proxy, a mock or native code has answered instead. */
  private static int unanswered(PickglassFrame frame, Object value) {
    if (isForwarded(frame)) {
      return frame.result;
    }
    int stubbed = value == null ? PickglassHandoffs.anything() : PickglassHandoffs.find(value);
    return union(frame.result, Math.max(0, stubbed), coarse(frame.labelsFrom(0)));
  }

  /** The operands after the first, and what is in them. */
  private static int given(PickglassFrame frame) {
    return union(frame.labelsFrom(1), PickglassContents.ofOperands(frame, 1));
  }

  private static int components(PickglassFrame frame) {
    int label = union(frame.labelsFrom(0), frame.result);
    for (int position = 0; position < frame.count; position++) {
      label = union(label, PickglassContents.components(frame.object(position)));
    }
    return label;
  }

  private static int either(PickglassFrame frame, Object value) {
    int label = union(frame.label(0), frame.result);
    for (int position = 1; position < frame.count; position++) {
      if (frame.object(position) == value) {
        return union(label, frame.label(position));
      }
    }
    return label;
  }

  private static void store(PickglassFrame frame) {
    int label = union(frame.labelsFrom(1), frame.callPc(), frame.label(0));
    Object cell = frame.object(0);
    PickglassBox box = PickglassBoxes.obtain(cell, label);
    if (box != null) {
      frame.result = box.owner().whole;
      box.owner().whole = label;
    }
  }

  private static void update(PickglassFrame frame, int label) {
    boolean isApproximate = PickglassModel.isApproximate(frame.model);
    Object target = frame.object(0);
    PickglassBox box = PickglassBoxes.obtain(target, label);
    if (box != null) {
      box.owner().mix(label);
      if (isApproximate) {
        box.owner().whole = coarse(box.owner().whole);
      }
    }
  }

  private static int updated(PickglassFrame frame, Object value) {
    if (frame.result != 0) {
      update(frame, frame.result);
    }
    return value != null && value == frame.object(0)
        ? frame.label(0)
        : PickglassContents.shallow(frame.object(0));
  }

  private static int truncate(PickglassFrame frame) {
    int label = union(frame.labelsFrom(1), frame.callPc());
    Object target = frame.object(0);
    PickglassBox box = PickglassBoxes.obtain(target, label);
    if (box != null) {
      boolean keepsSome = frame.count > 1 && frame.number(1) != 0;
      box.owner().whole = union(label, keepsSome ? coarse(box.owner().whole) : 0);
    }
    return 0;
  }

  private static void offer(PickglassFrame frame) {
    for (int position = 0; position < frame.count; position++) {
      Object operand = frame.object(position);
      PickglassHandoffs.offer(operand, frame.label(position));
      if (operand instanceof Object[] values) {
        for (int index = 0; index < values.length; index++) {
          PickglassHandoffs.offer(values[index], PickglassArrays.load(values, index));
        }
      }
    }
  }

  private static int await(Object value) {
    int label = PickglassHandoffs.find(value);
    if (label != PickglassElements.MISSING || value == null) {
      return Math.max(0, label);
    }
    return PickglassHandoffs.anything();
  }

  /** A check may give an exception that it has caught, or go on as a fluent assertion. */
  private static int check(PickglassFrame frame, Object value) {
    frame.result = union(frame.result, PickglassFaults.label(value));
    PickglassChecks.checked(frame);
    if (frame.messages != 0 && value != null && !(value instanceof Throwable)) {
      PickglassBoxes.obtain(value).mix(frame.messages);
    }
    return value == null || value == frame.object(0) ? frame.label(0) : frame.result;
  }

  private static int verify(PickglassFrame frame) {
    frame.context.verification = frame.assertion;
    return 0;
  }
}
