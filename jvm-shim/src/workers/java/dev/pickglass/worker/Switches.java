package dev.pickglass.worker;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What mutated classes call. Its fields are not volatile: a test's threads start after they are
 * set.
 */
public final class Switches {
  /** Ends a run that has taken far more steps and time than the unchanged program did. */
  private static final class Stuck extends Error {
    private static final long serialVersionUID = 1;

    Stuck() {
      super("Pickglass ended a mutant that does not come to an end", null, false, false);
    }
  }

  private static final Stuck STUCK = new Stuck();
  private static final int STEPS_BETWEEN_LOOKS_AT_THE_CLOCK = 1000;

  private static final BitSet EVER_HIT = new BitSet();
  private static final Map<String, String> INITIAL = new HashMap<>();
  private static long[] hits = new long[0];
  private static int active = -1;
  private static long steps = Long.MAX_VALUE;
  private static long deadline;
  private static volatile boolean isRunning;
  private static volatile boolean isStuck;

  private Switches() {}

  public static boolean on(int slot) {
    count(slot);
    return slot == active;
  }

  public static void step(int slot) {
    count(slot);
    if (--steps < 0) {
      overdue();
    }
  }

  public static String emptyString() {
    return "";
  }

  public static Stream<Object> emptyStream() {
    return Stream.empty();
  }

  private static void count(int slot) {
    if (hits[slot]++ == 0 && active < 0) {
      noteFirstHit(slot);
    }
  }

  private static synchronized void noteFirstHit(int slot) {
    if (!EVER_HIT.get(slot)) {
      EVER_HIT.set(slot);
      StackWalker.getInstance()
          .forEach(
              frame -> {
                if (frame.getMethodName().equals("<clinit>")) {
                  INITIAL.merge(
                      frame.getClassName(),
                      Integer.toString(slot),
                      (one, other) -> one + " " + other);
                }
              });
    }
  }

  /**
   * Each class whose initialisation has been the first to hit some slots since the last call, with
   * those.
   */
  static synchronized Map<String, String> initialSlots() {
    Map<String, String> slots = Map.copyOf(INITIAL);
    INITIAL.clear();
    return slots;
  }

  private static void overdue() {
    if (!isRunning || System.nanoTime() - deadline < 0) {
      steps = STEPS_BETWEEN_LOOKS_AT_THE_CLOCK;
      return;
    }
    isStuck = true;
    throw STUCK;
  }

  static void resize(int slots) {
    if (hits.length != slots) {
      hits = new long[slots];
    }
  }

  static void start(int mutant, long mostSteps, long mostMilliseconds) {
    if (mutant >= 0) {
      hits[mutant] = 0;
    }
    active = mutant;
    steps = mostSteps;
    deadline = System.nanoTime() + mostMilliseconds * 1_000_000;
    isStuck = false;
    isRunning = true;
  }

  /** Returns whether the run was ended by force. */
  static boolean stop() {
    active = -1;
    steps = Long.MAX_VALUE;
    isRunning = false;
    return isStuck;
  }

  static boolean wasHit(int slot) {
    return hits[slot] > 0;
  }

  /** Each slot that was hit since the last call, and how often. */
  static String harvest() {
    StringBuilder text = new StringBuilder();
    for (int slot = 0; slot < hits.length; slot++) {
      if (hits[slot] > 0) {
        text.append(slot).append(' ').append(hits[slot]).append(' ');
        hits[slot] = 0;
      }
    }
    return text.toString();
  }
}
