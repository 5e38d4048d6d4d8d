package java.lang;

import java.util.ArrayList;
import java.util.List;

/**
 * Searches a monitor's diagram for a way to an event, and changes nothing.
 *
 * <p>It runs no block. So once it has passed one, or anything else that the script would have to
 * know of, it is <em>blind</em>: a guard may go either way, and a value may be any object.
 */
final class PickglassLookahead {
  /** A search that takes more steps than this is taken to succeed. */
  private static final int MAX_STEPS = 100_000;

  /** How far it follows references that no call comes between. */
  private static final int MAX_DEPTH = 8;

  private final PickglassMonitor monitor;
  private PickglassEvent event;
  private long search;
  private int stepsLeft;

  /** The fragment that the search must stay in, or null. */
  private PickglassStep fence;

  /** Gathers the steps at which the search stops, when it is not null. */
  private List<PickglassStep> stops;

  PickglassLookahead(PickglassMonitor monitor) {
    this.monitor = monitor;
  }

  /** The event is the start or end of a call, or null for the end of the deployment. */
  boolean accepts(PickglassEvent next) {
    return from(monitor.scene.at, next, null);
  }

  /** Whether to go into the operand of a choice, for an event that is accepted. */
  boolean enters(PickglassStep choice, PickglassEvent next) {
    return from(choice.at + 1, next, choice)
        || !from(choice.otherwise, next, null) && choice.kind == PickglassStep.CHOICE;
  }

  /**
   * The messages that could come in place of an event that is not accepted, optional ones first.
   */
  List<PickglassStep> expected(PickglassEvent next) {
    List<PickglassStep> found = new ArrayList<>();
    stops = found;
    accepts(next);
    stops = null;
    return found;
  }

  /** Whether an event gets past a call, a return or a close, or is that step's own. */
  boolean passes(
      PickglassStep step, PickglassScene scene, PickglassActivation top, PickglassEvent next) {
    if (step.kind == PickglassStep.CALL) {
      return next != null && !next.hasEnded && scene.matches(step, scene.ties[step.subject], next);
    }
    if (step.kind == PickglassStep.RETURN) {
      return top.call == next && step.answers(next);
    }
    // The outermost call holds the scenario, and a call within itself is not its own repetition.
    return next == null || top.call == next || (top.below != null && !top.isReenteredBy(next));
  }

  private boolean from(int at, PickglassEvent next, PickglassStep within) {
    event = next;
    fence = within;
    search++;
    stepsLeft = MAX_STEPS;
    try {
      return walk(monitor.scene, at, monitor.top, false);
    } finally {
      event = null;
    }
  }

  private boolean walk(PickglassScene scene, int at, PickglassActivation top, boolean isBlind) {
    for (; stepsLeft-- > 0; at++) {
      if (fence != null && scene == monitor.scene && (at <= fence.at || at >= fence.otherwise)) {
        return false;
      }
      PickglassStep step = scene.contract.steps[at];
      switch (step.kind) {
        case PickglassStep.CALL, PickglassStep.RETURN, PickglassStep.CLOSE -> {
          boolean passes = passes(step, scene, top, event);
          if (!passes && stops != null && step.kind != PickglassStep.CLOSE) {
            stops.add(step);
          }
          if (!passes || step.kind != PickglassStep.CLOSE || top.call == event) {
            return passes;
          }
          top = top.below;
        }
        case PickglassStep.RUN -> isBlind = true;
        case PickglassStep.BIND, PickglassStep.UNBIND -> {
          return rebind(scene, step, top, isBlind);
        }
        case PickglassStep.REF -> {
          PickglassContract other = PickglassContracts.library.contracts[step.subject];
          return scene.depth < monitor.scene.depth + MAX_DEPTH
              && walk(new PickglassScene(other, scene, step), 0, top, true);
        }
        case PickglassStep.END -> {
          if (scene.caller == null) {
            return event == null;
          }
          at = scene.ref.at;
          scene = scene.caller;
        }
        case PickglassStep.BEGIN, PickglassStep.ROUND -> {
          return count(scene, step, top, isBlind);
        }
        case PickglassStep.JUMP -> {
          // After a round with no message, another could only be the same.
          boolean isSilent =
              step.number <= at && scene.seen[scene.contract.steps[step.number].test] == search;
          at = isSilent ? at : step.number - 1;
        }
        case PickglassStep.GUARD,
            PickglassStep.CHOICE,
            PickglassStep.LIMIT,
            PickglassStep.AGAIN -> {
          if (scene.seen[step.test] == search) {
            return false;
          }
          scene.seen[step.test] = search;
          Boolean holds = outcome(scene, step, isBlind);
          if (holds == null && walk(scene, at + 1, top, isBlind)) {
            return true;
          }
          at = holds != null && holds ? at : step.otherwise - 1;
        }
        default -> {}
      }
    }
    return true;
  }

  /** Null if the test may go either way. */
  private static Boolean outcome(PickglassScene scene, PickglassStep test, boolean isBlind) {
    if (test.kind == PickglassStep.LIMIT) {
      return scene.rounds[test.subject] < test.number;
    }
    if (test.kind == PickglassStep.AGAIN) {
      boolean isDue = scene.rounds[test.subject] < test.number;
      return isDue && !test.is(PickglassStep.MAY_BE_SILENT) ? Boolean.TRUE : null;
    }
    return test.kind == PickglassStep.GUARD
            && !isBlind
            && read(scene, test) instanceof Boolean holds
        ? holds
        : null;
  }

  /** The step itself if its Java fails, which only counts once the monitor gets there. */
  private static Object read(PickglassScene scene, PickglassStep step) {
    try {
      return scene.run(step, step.piece, null);
    } catch (PickglassBreach tooEarly) {
      return step;
    }
  }

  private boolean rebind(
      PickglassScene scene, PickglassStep step, PickglassActivation top, boolean isBlind) {
    PickglassTie real = scene.ties[step.subject];
    if (step.kind == PickglassStep.UNBIND) {
      scene.ties[step.subject] = scene.unbound(step.subject);
    } else {
      Object value = isBlind ? step : read(scene, step);
      scene.ties[step.subject] = value == step ? PickglassTie.free() : PickglassTie.to(value);
    }
    boolean found =
        walk(scene, step.at + 1, top, isBlind || scene.contract.lifelines[step.subject].isRead);
    scene.ties[step.subject] = real;
    return found;
  }

  private boolean count(
      PickglassScene scene, PickglassStep step, PickglassActivation top, boolean isBlind) {
    int real = scene.rounds[step.subject];
    scene.rounds[step.subject] = step.kind == PickglassStep.BEGIN ? 0 : Math.max(real, real + 1);
    // An inner loop that the search began in is met anew in the next round of the outer one.
    for (int head = step.at + 1;
        step.kind == PickglassStep.BEGIN && scene.contract.steps[head].kind != PickglassStep.ROUND;
        head++) {
      scene.seen[scene.contract.steps[head].test] = 0;
    }
    boolean found = walk(scene, step.at + 1, top, isBlind);
    scene.rounds[step.subject] = real;
    return found;
  }
}
