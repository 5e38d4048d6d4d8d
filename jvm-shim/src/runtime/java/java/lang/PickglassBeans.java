package java.lang;

import java.lang.StackWalker.StackFrame;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/**
 * Knows the objects that have a Spring proxy, and notices the calls that go past it. Not an API.
 */
public final class PickglassBeans {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long SELECTED = PickglassAdvice.selected;

  /** By target, by proxy, and by the proxy's configuration. */
  private static final PickglassIdentities<Bean> BEANS = new PickglassIdentities<>();

  private static final Map<List<Object>, Integer> BYPASSES = new ConcurrentHashMap<>();

  private static final class Bean {
    final boolean isSubclass;

    /** The name of its class, by the number of each method that has advice. */
    final Map<Integer, String> advised = new ConcurrentHashMap<>();

    Bean(boolean isSubclass) {
      this.isSubclass = isSubclass;
    }
  }

  private PickglassBeans() {}

  /** Spring has made a proxy from this {@code AdvisedSupport}. */
  public static void proxied(Object proxy, Object advised) {
    if (BEANS.get(proxy) != null) {
      return;
    }
    try {
      Bean bean = new Bean(!Proxy.isProxyClass(proxy.getClass()));
      BEANS.put(advised, bean);
      // A final method runs on a subclass proxy itself.
      BEANS.put(proxy, bean.isSubclass ? bean : new Bean(false));
      Object source = PickglassHooks.get(advised, "getTargetSource");
      // Any other source would make its target on being asked.
      if (source.getClass().getName().endsWith(".SingletonTargetSource")) {
        Object target = PickglassHooks.get(source, "getTarget");
        // The methods of one of the JDK's proxies are called by its handler.
        if (!Proxy.isProxyClass(target.getClass())) {
          BEANS.put(target, bean);
        }
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError failure) {
      PickglassRuntime.failed("find the target of " + proxy.getClass().getName(), failure);
    }
    changed(advised);
  }

  /** An {@code AdvisedSupport} has gained or lost advice. */
  public static void changed(Object advised) {
    Bean bean = BEANS.get(advised);
    if (bean == null) {
      return;
    }
    try {
      if (!mayAsk(advised)) {
        return;
      }
      for (String[] chain : PickglassChains.of(advised, bean.isSubclass)) {
        int method = PickglassAdvice.core.chain(chain);
        if (method >= 0) {
          bean.advised.put(method, chain[0]);
          UNSAFE.putByte(null, SELECTED + method, (byte) 1);
        }
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError failure) {
      Throwable cause = failure.getCause() == null ? failure : failure.getCause();
      PickglassRuntime.failed("read the advice of a Spring proxy", cause);
    }
  }

  /**
   * Whether no test could tell that a proxy's advisors were asked. One may count the questions, and
   * another may make its advice only when that is first needed.
   */
  private static boolean mayAsk(Object advised) throws ReflectiveOperationException {
    for (Object advisor : (Object[]) PickglassHooks.get(advised, "getAdvisors")) {
      if (isTests(advisor) || PickglassLink.isUnmade(advisor)) {
        return false;
      }
      if (PickglassHooks.has(advisor, "getPointcut")) {
        Object pointcut = PickglassHooks.get(advisor, "getPointcut");
        if (isTests(pointcut) || isTests(PickglassHooks.get(pointcut, "getMethodMatcher"))) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean isTests(Object object) {
    String name = object.getClass().getName();
    return PickglassChains.isGenerated(name)
        || PickglassAdvice.core.standing(name) == PickglassAdviceCore.TEST;
  }

  /** Begins each instance method of the project. */
  @ForceInline
  public static void entered(Object receiver, int method) {
    if (UNSAFE.getByte(null, SELECTED + method) != 0) {
      examine(receiver, method);
    }
  }

  @DontInline
  private static void examine(Object receiver, int method) {
    Bean bean = BEANS.get(receiver);
    String name = bean == null ? null : bean.advised.get(method);
    StackFrame caller = name == null ? null : PickglassCallers.find();
    if (caller == null) {
      return;
    }
    String file = caller.getFileName() == null ? "" : caller.getFileName();
    String[] names = {name, caller.getClassName(), caller.getMethodName(), file};
    List<Object> key = List.of(method, Arrays.asList(names), caller.getLineNumber());
    Integer slot = BYPASSES.get(key);
    if (slot == null) {
      slot = PickglassAdvice.core.bypass(method, names, caller.getLineNumber());
      BYPASSES.put(key, slot);
    }
    PickglassAdvice.hit(slot);
  }
}
