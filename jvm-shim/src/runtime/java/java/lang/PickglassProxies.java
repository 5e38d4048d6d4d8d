package java.lang;

import static java.lang.PickglassLabels.coarse;
import static java.lang.PickglassLabels.union;

/** Follows the arrays in which proxies and around advice hold a call's arguments. */
final class PickglassProxies {
  private PickglassProxies() {}

  /** Labels an array that a callback is given, and returns whether it holds a call's arguments. */
  static boolean unpack(PickglassFrame call, Object[] array) {
    if (call.model == PickglassModel.DIRECT && array.length == call.count - 1) {
      label(array, call);
      return true;
    }
    if (call.flow() != PickglassModel.FORWARD || !isJoinPoint(call.object(0))) {
      return false;
    }
    // AspectJ has copied what the advice gave to proceed into the state of its closure.
    if (call.object(1) instanceof Object[] given && given != array) {
      relabel(array, given);
    }
    return true;
  }

  /** Both arrays end with the arguments, but for a join point at the end of the state. */
  private static void relabel(Object[] state, Object[] given) {
    int to = state.length - (state.length > 0 && isJoinPoint(state[state.length - 1]) ? 2 : 1);
    for (int from = given.length - 1; from >= 0 && to >= 0; to--) {
      if (state[to] == given[from]) {
        PickglassArrays.store(state, to, PickglassArrays.load(given, from--));
      }
    }
  }

  /** Follows a join point's {@code getArgs}. */
  static int arguments(PickglassFrame frame, Object value) {
    if (!(value instanceof Object[] array)) {
      return 0;
    }
    PickglassBox made = PickglassBoxes.owner(frame.object(0));
    if (isJoinPoint(frame.object(0))) {
      // Woven code has made the join point from its arguments.
      if (made != null) {
        PickglassStreams.spread(made, array, false);
      }
      return 0;
    }
    for (PickglassFrame each = frame; each.depth > 1; each = each.caller) {
      PickglassFrame call = each.caller;
      if (!each.direct && call.flow() != PickglassModel.FORWARD) {
        if (array.length == call.count - 1) {
          label(array, call);
          return 0;
        }
        return coarse(call.labelsFrom(0));
      }
    }
    return 0;
  }

  /** Follows {@code proceed} or {@code Method.invoke}. */
  static int forwarded(PickglassFrame frame, Object value) {
    if ((frame.state & PickglassFrame.CALLED_BACK) != 0) {
      return frame.result;
    }
    // The target is a library's method, so the arguments of the advised call count too.
    int advised = frame.direct ? 0 : frame.caller.labelsFrom(0);
    return union(PickglassSummaries.summary(frame, value), coarse(advised));
  }

  private static boolean isJoinPoint(Object object) {
    return object != null && object.getClass().getName().startsWith("org.aspectj.runtime.");
  }

  private static void label(Object[] array, PickglassFrame call) {
    for (int index = 0; index < array.length; index++) {
      PickglassArrays.store(array, index, call.label(index + 1));
    }
  }
}
