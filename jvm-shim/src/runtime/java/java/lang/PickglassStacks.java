package java.lang;

import java.lang.StackWalker.StackFrame;
import java.util.Iterator;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the method of the program that has made a call. */
final class PickglassStacks implements Function<Stream<StackFrame>, StackFrame> {
  private static final StackWalker WALKER =
      StackWalker.getInstance(Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE), 16);

  /** The name of the method that the probe is in, if it is in the callee. Otherwise null. */
  private final String callee;

  private PickglassStacks(String callee) {
    this.callee = callee;
  }

  /** The method that has called the runtime or the API. Null if there is none. */
  static StackFrame caller() {
    return WALKER.walk(new PickglassStacks(null));
  }

  /** Whether the method of a running call has made another itself. */
  static boolean isDirect(PickglassEvent call, PickglassActivation sender) {
    // That method's own event is the innermost, so the stack need not be walked.
    if (call.outer == sender.call && call.from == sender.call.signature) {
      return true;
    }
    String[] methods = PickglassContracts.library.methods;
    String callee = call.place == PickglassEvent.IN_CALLEE ? methods[call.signature] : null;
    StackFrame caller = WALKER.walk(new PickglassStacks(callee));
    Object receiver = sender.call.receiver;
    if (caller != null && receiver != null && receiver.getClass().isHidden()) {
      return caller.getMethodName().startsWith("lambda$")
          && caller.getDeclaringClass().getNestHost() == receiver.getClass().getNestHost();
    }
    if (caller == null || !caller.getMethodName().equals(methods[sender.call.signature])) {
      return false;
    }
    Class<?> type = caller.getDeclaringClass();
    return receiver == null || type.isInstance(receiver) || type.isInstance(sender.tie().target);
  }

  static boolean isOurs(String className) {
    return className.startsWith("java.lang.Pickglass")
        || className.startsWith("dev.pickglass.api.")
        || className.contains("PickglassScript_");
  }

  @Override
  public StackFrame apply(Stream<StackFrame> stack) {
    boolean isInCallee = callee != null;
    // The class from which the weaver has cut the code that makes the call.
    Class<?> host = null;
    for (Iterator<StackFrame> frames = stack.iterator(); frames.hasNext(); ) {
      StackFrame frame = frames.next();
      String method = frame.getMethodName();
      if (isOurs(frame.getClassName())
          || (isInCallee
              && (method.equals(callee)
                  || frame.getClassName().startsWith("org.springframework.")))) {
        continue;
      }
      isInCallee = false;
      if (method.contains("_aroundBody")) {
        host = host == null ? frame.getDeclaringClass() : host;
      } else if (host == null ? !isRelay(method) : frame.getDeclaringClass() == host) {
        return frame;
      }
    }
    return null;
  }

  private static boolean isRelay(String method) {
    return method.startsWith("access$") || method.startsWith("ajc$interMethod");
  }
}
