package java.lang;

import java.util.Arrays;

/** A violation, with the stack and the messages at its time, that waits for its test to end. */
final class PickglassFinding {
  final PickglassBreach breach;
  private final StackTraceElement[] stack;

  /** As {@link PickglassContractCore#violated} takes them. */
  private final int[] numbers;

  private final long omitted;

  /**
   * The place is null for the present one. The trace is a monitor's ring, into which so many
   * messages have gone.
   */
  PickglassFinding(
      PickglassBreach breach, StackTraceElement place, PickglassStep[] trace, long messages) {
    this.breach = breach;
    StackTraceElement[] all =
        place == null ? new Throwable().getStackTrace() : new StackTraceElement[] {place};
    int first = 0;
    while (first < all.length - 1 && PickglassStacks.isOurs(all[first].getClassName())) {
      first++;
    }
    stack = Arrays.copyOfRange(all, first, all.length);
    omitted = Math.max(0, messages - PickglassMonitor.TRACE_LENGTH);
    numbers = new int[2 + 2 * (int) (messages - omitted)];
    numbers[0] = breach.line;
    numbers[1] = stack[0].getLineNumber();
    for (int at = 1; 2 * at < numbers.length; at++) {
      PickglassStep step = trace[(int) ((omitted + at - 1) % trace.length)];
      numbers[2 * at] = step.contract.number;
      numbers[2 * at + 1] = step.line;
    }
  }

  /** Returns what its test is to fail with. */
  AssertionError record(String test) {
    String source = stack[0].getFileName();
    String[] words = {
      test,
      breach.contract,
      breach.file,
      breach.expected,
      breach.happened,
      stack[0].getClassName(),
      stack[0].getMethodName(),
      source == null ? "" : source
    };
    AssertionError failure =
        new AssertionError(
            PickglassContracts.core.violated(words, numbers, omitted), breach.getCause());
    failure.setStackTrace(stack);
    return failure;
  }
}
