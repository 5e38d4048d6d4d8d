package java.lang;

import java.util.function.BiFunction;

/** One run of a diagram: the deployed one, or one that a {@code ref} leads to. */
final class PickglassScene {
  final PickglassContract contract;

  /** The scene that is at the {@code ref}, and that step. Null for the deployed diagram. */
  final PickglassScene caller;

  final PickglassStep ref;
  final int depth;
  final PickglassTie[] ties;

  /** A bit for each lifeline that had no object as it began. */
  private long wereFree;

  /** By loop. */
  final int[] rounds;

  /** By test: 1 more than the monitor's count of messages when that test last failed, or 0. */
  final long[] barred;

  /** By test: the last lookahead that has been there. */
  final long[] seen;

  /** The next step. */
  int at;

  /** Null if the diagram has no Java, or while a lookahead only tries the scene. */
  BiFunction<Integer, Object, Object> script;

  PickglassTally tally;

  /** The last messages, as a tally packs them. */
  long string;

  PickglassScene(PickglassContract contract, PickglassScene caller, PickglassStep ref) {
    this.contract = contract;
    this.caller = caller;
    this.ref = ref;
    depth = caller == null ? 0 : caller.depth + 1;
    rounds = new int[contract.loops];
    barred = new long[contract.tests];
    seen = new long[contract.tests];
    ties = new PickglassTie[contract.lifelines.length];
    for (int lifeline = 0; lifeline < ties.length; lifeline++) {
      int shared = ref == null ? -1 : ref.values[lifeline];
      ties[lifeline] = shared < 0 ? unbound(lifeline) : caller.ties[shared];
      wereFree |= ties[lifeline].isFree ? 1L << lifeline : 0;
    }
  }

  PickglassTie unbound(int lifeline) {
    return contract.lifelines[lifeline].isGiven ? PickglassTie.to(null) : PickglassTie.free();
  }

  /** Whether a call is this message. Without a tie, any object of the type may receive it. */
  boolean matches(PickglassStep step, PickglassTie tie, PickglassEvent call) {
    if (!step.names(call)) {
      return false;
    }
    if (step.is(PickglassStep.STATIC | PickglassStep.CREATES)) {
      return true;
    }
    if (tie != null && !tie.isFree) {
      return tie.is(call.receiver);
    }
    // Two participants of one type are two objects.
    for (int other = 0; other < ties.length; other++) {
      if (ties[other].is(call.receiver) && contract.lifelines[other].type.equals(step.type())) {
        return false;
      }
    }
    return PickglassObjects.isA(call.receiver, step.type());
  }

  /** Binds a lifeline to a value that the diagram or its deployment gives on this line. */
  void give(int lifeline, Object value, int line) {
    PickglassContract.Lifeline own = contract.lifelines[lifeline];
    PickglassTie tie = PickglassTie.to(value);
    boolean fits =
        value == null
            || own.type.isEmpty()
            || PickglassObjects.isA(value, own.type)
            || PickglassObjects.isA(tie.target, own.type);
    if (!fits) {
      String expected = "a " + own.type + " for " + own.name;
      throw new PickglassBreach(contract, line, expected, "it is a " + value.getClass().getName());
    }
    ties[lifeline] = tie;
    share(lifeline, line);
  }

  /** Lets the script see what a lifeline is bound to. */
  void share(int lifeline, int line) {
    PickglassContract.Lifeline own = contract.lifelines[lifeline];
    if (own.isRead) {
      PickglassTie tie = ties[lifeline];
      Object value =
          tie.target == tie.object || PickglassObjects.isA(tie.target, own.type)
              ? tie.target
              : tie.object;
      try {
        script.apply(-2 - lifeline, value);
      } catch (ClassCastException | NullPointerException misfit) {
        String actual = value == null ? "null" : "a " + value.getClass().getName();
        throw new PickglassBreach(
            contract, line, "a value that fits " + own.name, "it is " + actual);
      }
    }
  }

  /** Lets the script see the objects that its {@code ref} has brought along. */
  void receive() {
    for (int lifeline = 0; lifeline < ties.length; lifeline++) {
      if (ref.values[lifeline] >= 0 && ties[lifeline].object != null) {
        share(lifeline, contract.line);
      }
    }
  }

  /** Binds the participants of its {@code ref} to what this scene has bound them to. */
  void handBack() {
    for (int lifeline = contract.parameters; lifeline < ties.length; lifeline++) {
      int shared = ref.values[lifeline];
      PickglassTie tie = ties[lifeline];
      if (shared >= 0
          && tie.object != null
          && (tie != caller.ties[shared]
              || (wereFree >>> lifeline & 1) != 0
              || tie.object != tie.target)) {
        caller.ties[shared] = tie;
        caller.share(shared, ref.line);
      }
    }
  }

  /** Runs a piece of the script for a step. Whatever it throws violates the contract. */
  Object run(PickglassStep step, int piece, Object value) {
    try {
      return script.apply(piece, value);
    } catch (VirtualMachineError exhausted) {
      throw exhausted;
    } catch (Throwable thrown) {
      throw contract.script.breach(contract.name, step.line, thrown);
    }
  }

  private boolean areEqual(PickglassStep step, Object expected, Object actual) {
    try {
      return PickglassObjects.areEqual(expected, actual);
    } catch (RuntimeException | AssertionError thrown) {
      String happened = "`equals` threw " + PickglassObjects.text(thrown);
      throw new PickglassBreach(
          contract.name, contract.file, step.line, "`" + step.text + "`", happened, thrown);
    }
  }

  /** Checks and stores a message's values. A return has one. */
  void takeValues(PickglassStep step, Object[] values) {
    for (int at = 0; 2 * at < step.values.length; at++) {
      int operand = step.values[2 * at + 1];
      switch (step.values[2 * at]) {
        case PickglassStep.EQUALS -> {
          Object expected = run(step, operand, null);
          if (!areEqual(step, expected, values[at])) {
            throw PickglassBlame.wrongValue(step, at, expected, values[at]);
          }
        }
        case PickglassStep.STORE -> run(step, operand, values[at]);
        case PickglassStep.TIE -> give(operand, values[at], step.line);
        default -> {}
      }
    }
  }
}
