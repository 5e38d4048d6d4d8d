package java.lang;

import static java.lang.PickglassLabels.coarse;
import static java.lang.PickglassLabels.union;

import java.util.List;

/** What the core makes Mockito call. Not an API. Its objects are read by reflection. */
public final class PickglassMocks {
  /** The matchers that accept any value of a type. */
  private static final String[] INDIFFERENT = {
    "org.mockito.internal.matchers.Any",
    "org.mockito.internal.matchers.InstanceOf",
    "org.mockito.internal.matchers.CapturingMatcher"
  };

  private PickglassMocks() {}

  /** A mock is called. The labels of the call wait in the invocation's box for a verification. */
  public static void called(Object invocation) {
    PickglassFrame call = PickglassContext.current().top();
    if (call.tag == PickglassFrame.NO_CALL) {
      return;
    }
    try {
      Object[] arguments = (Object[]) PickglassHooks.get(invocation, "getRawArguments");
      boolean isOwn = arguments.length == call.count - 1;
      PickglassBox box = PickglassBoxes.obtain(invocation);
      box.shape = union(call.callPc(), call.label(0));
      int[] labels = new int[arguments.length];
      for (int index = 0; index < labels.length; index++) {
        int label = isOwn ? call.label(index + 1) : coarse(call.labelsFrom(0));
        // A captor may hand the argument to the test.
        PickglassHandoffs.offer(arguments[index], union(label, box.shape));
        labels[index] = union(label, PickglassContents.deep(arguments[index]));
      }
      box.elements = labels;
    } catch (ReflectiveOperationException | RuntimeException failure) {
      PickglassRuntime.failed("follow a call to a mock", failure);
    }
  }

  /** An earlier call has matched the one that a test wants. */
  public static void verified(Object invocation, Object wanted) {
    PickglassContext context = PickglassContext.current();
    PickglassBox box = PickglassBoxes.find(invocation);
    if (box == null || box.elements == null || context.verification < 0) {
      return;
    }
    try {
      List<?> matchers = (List<?>) PickglassHooks.get(wanted, "getMatchers");
      PickglassFrame call = context.top();
      int label = union(box.shape, call.result, call.labelsFrom(1));
      for (int index = 0; index < box.elements.length; index++) {
        // A variable number of arguments has a matcher for each.
        if (index >= matchers.size() || !isIndifferent(matchers.get(index))) {
          label = union(label, box.elements[index]);
        }
      }
      PickglassChecks.tell(context, label, context.verification);
    } catch (ReflectiveOperationException | RuntimeException failure) {
      PickglassRuntime.failed("follow a mock's verification", failure);
    }
  }

  private static boolean isIndifferent(Object matcher) {
    for (String name : INDIFFERENT) {
      if (matcher.getClass().getName().startsWith(name)) {
        return true;
      }
    }
    return false;
  }
}
