package java.lang;

import static java.lang.PickglassAdvice.hit;

import java.lang.PickglassNesting.Level;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;

/** Follows a call along the chain of a Spring proxy. Not an API. */
public final class PickglassSpring {
  private PickglassSpring() {}

  /**
   * Begins {@code proceed}, by which each link hands the call to the next, and returns the depth.
   *
   * @param last the index of the link that proceeds, or -1 where the proxy does
   */
  public static int next(
      Object invocation, Method method, Class<?> target, List<?> chain, int last) {
    PickglassNesting nesting = PickglassNesting.current();
    int depth = nesting.depth;
    try {
      Level outer = nesting.at(depth - 1);
      if (last >= 0 && outer != null && outer.isInDoubt) {
        hit(outer.row + PickglassAdvice.DECLINED);
      } else if (last >= 0) {
        int row = row(invocation, method, target, chain, PickglassLink.of(chain.get(last)));
        nesting.proceed(row, row);
      }
      if (last + 1 < chain.size()) {
        Object element = chain.get(last + 1);
        PickglassLink link = PickglassLink.of(element);
        int row = row(invocation, method, target, chain, link);
        Level level = nesting.push(row, row);
        level.isInDoubt = true;
        level.link = link.owner == null ? null : link;
        level.advice = link.method == null ? null : PickglassLink.advice(element);
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError failure) {
      PickglassRuntime.failed("follow the advice on " + method, failure);
    }
    return depth;
  }

  /** Comes before the call to the link at this depth, whose pointcut has accepted the call. */
  public static void intercepted(int depth) {
    Level level = PickglassNesting.current().at(depth);
    if (level != null) {
      level.isInDoubt = false;
      level.awaitsProceed = level.link != null && level.link.kind.equals(PickglassLink.AROUND);
      if (level.link != null && level.link.method == null) {
        hit(level.row + PickglassAdvice.RAN);
      }
    }
  }

  /** Comes after it. Advice that has not run by now does not take the type that was returned. */
  public static void returned(int depth) {
    Level level = PickglassNesting.current().at(depth);
    if (level != null
        && level.advice != null
        && level.link.kind.equals(PickglassLink.AFTER_RETURNING)) {
      hit(level.row + PickglassAdvice.DECLINED);
    }
  }

  /** Spring is about to call the method of an aspect that this object stands for. */
  public static void advise(Object advice) {
    PickglassNesting nesting = PickglassNesting.current();
    for (int index = nesting.depth - 1; index >= 0; index--) {
      Level level = nesting.at(index);
      if (level.advice == advice) {
        level.advice = null;
        nesting.call(level.row);
        return;
      }
    }
  }

  private static int row(
      Object invocation, Method method, Class<?> target, List<?> chain, PickglassLink link)
      throws ReflectiveOperationException {
    if (link.owner == null) {
      return PickglassAdvice.NOBODY;
    }
    List<Object> key = Arrays.asList(target, method);
    Integer row = link.rows.get(key);
    if (row == null) {
      List<String> parts = PickglassChains.head(invocation, method, target, true);
      link.describe(parts);
      row = PickglassAdvice.core.row(parts.toArray(new String[0]));
      link.rows.put(key, row);
      // The proxy may not have been asked about this method when it was made.
      String[] whole = PickglassChains.describe(invocation, method, target, true, chain);
      if (whole != null) {
        PickglassAdvice.core.chain(whole);
      }
    }
    return row;
  }
}
