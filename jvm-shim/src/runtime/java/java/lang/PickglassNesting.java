package java.lang;

import static java.lang.PickglassAdvice.hit;

import java.util.Arrays;

/** The around advice, and the links of proxies' chains, that one thread is inside. */
final class PickglassNesting {
  private static final ThreadLocal<PickglassNesting> OWN = new ThreadLocal<>();

  int depth;

  private Level[] levels = new Level[8];
  private int caller;

  /** One run of advice. It is used again once that has ended. */
  static final class Level {
    int row;
    int key;
    boolean awaitsProceed;

    /** The object that Spring has for the advice, until that has been called. */
    Object advice;

    /** Whether it is a link of a chain, and has not yet passed its pointcut's test. */
    boolean isInDoubt;

    /** Null in woven code, and for a link that is not reported. */
    PickglassLink link;
  }

  private PickglassNesting() {}

  static PickglassNesting current() {
    PickglassNesting nesting = OWN.get();
    if (nesting == null) {
      nesting = new PickglassNesting();
      OWN.set(nesting);
    }
    return nesting;
  }

  /** Marks advice as run, and leaves its caller's row for it. */
  void call(int row) {
    hit(row + PickglassAdvice.RAN);
    caller = row;
  }

  int takeCaller() {
    int row = caller;
    caller = PickglassAdvice.NOBODY;
    return row;
  }

  /** Null if there is none. */
  Level at(int index) {
    return index >= 0 && index < depth ? levels[index] : null;
  }

  Level push(int row, int key) {
    if (depth == levels.length) {
      levels = Arrays.copyOf(levels, depth * 2);
    }
    if (levels[depth] == null) {
      levels[depth] = new Level();
    }
    Level level = levels[depth++];
    level.row = row;
    level.key = key;
    return level;
  }

  void proceed(int row, int key) {
    hit(row + PickglassAdvice.PROCEEDED);
    for (int index = depth - 1; index >= 0; index--) {
      if (levels[index].key == key) {
        levels[index].awaitsProceed = false;
        return;
      }
    }
    hit(row + PickglassAdvice.PROCEEDED_ELSEWHERE);
  }

  void unwind(int to) {
    while (depth > to) {
      Level level = levels[--depth];
      if (level.awaitsProceed) {
        hit(level.row + PickglassAdvice.SKIPPED);
      }
      level.awaitsProceed = false;
      level.isInDoubt = false;
      level.advice = null;
      level.link = null;
    }
  }
}
