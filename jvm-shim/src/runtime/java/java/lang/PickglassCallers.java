package java.lang;

import java.lang.StackWalker.StackFrame;
import java.lang.reflect.Method;
import java.util.Iterator;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds who called the running method of a bean, unless that was its proxy. */
final class PickglassCallers implements Function<Stream<StackFrame>, StackFrame> {
  private static final StackWalker WALKER =
      StackWalker.getInstance(Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE), 8);

  private PickglassCallers() {}

  /**
   * The nearest frame of the project, which may have handed a method reference to a library. If
   * there is none, the nearest of all. Null if the call came through a proxy.
   */
  static StackFrame find() {
    return WALKER.walk(new PickglassCallers());
  }

  @Override
  public StackFrame apply(Stream<StackFrame> stack) {
    Iterator<StackFrame> frames = stack.iterator();
    StackFrame callee = frames.next();
    while (isJdks(callee) && frames.hasNext()) {
      callee = frames.next();
    }
    StackFrame nearest = null;
    boolean isSpied = false;
    boolean isDirect = true;
    while (frames.hasNext()) {
      StackFrame frame = frames.next();
      String name = frame.getClassName();
      // A spy's method hands the call to Mockito, which calls that method again.
      if (isDirect && name.startsWith("org.mockito.")) {
        isSpied = true;
      } else if (isDirect && isRelay(frame, callee, isSpied)) {
        isSpied = false;
      } else if (isJdks(frame)) {
        nearest = nearest == null ? frame : nearest;
      } else if (isDirect && isProxys(name)) {
        return null;
      } else if (PickglassAdvice.core.standing(name) != PickglassAdviceCore.LIBRARY) {
        return frame;
      } else {
        nearest = nearest == null ? frame : nearest;
        isDirect = false;
      }
    }
    return nearest;
  }

  private static boolean isJdks(StackFrame frame) {
    return frame.getDeclaringClass().getClassLoader() == null;
  }

  private static boolean isProxys(String className) {
    return className.startsWith("org.springframework.aop.")
        || className.startsWith("org.springframework.cglib.")
        || PickglassChains.isGenerated(className);
  }

  /** Whether a frame only passes the call on, as a spy's method or a bridge does. */
  private static boolean isRelay(StackFrame frame, StackFrame callee, boolean isSpied) {
    if (frame.getClassName().contains("$MockitoMock$")) {
      return true;
    }
    return frame.getMethodName().equals(callee.getMethodName()) && (isSpied || isBridge(frame));
  }

  private static boolean isBridge(StackFrame frame) {
    for (Method method : frame.getDeclaringClass().getDeclaredMethods()) {
      if (method.isBridge()
          && method.getName().equals(frame.getMethodName())
          && PickglassLink.describe(method).contains(frame.getDescriptor())) {
        return true;
      }
    }
    return false;
  }
}
