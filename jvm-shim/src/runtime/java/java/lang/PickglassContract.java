package java.lang;

import static java.lang.PickglassLibrary.flag;
import static java.lang.PickglassLibrary.numbers;
import static java.lang.PickglassLibrary.text;

import java.nio.ByteBuffer;

/** One diagram, as the core has compiled it. */
final class PickglassContract {
  final int number;
  final String name;
  final String file;
  final int line;
  final boolean isAlways;

  /** Null if the diagram has no Java. */
  final PickglassScript script;

  /** So many of the first lifelines are parameters. */
  final int parameters;

  final int loops;

  /** Counted as the steps are read. */
  int tests;

  /** The lifelines that a deployment's further arguments bind. */
  final int[] positions;

  final Lifeline[] lifelines;
  final PickglassStep[] steps;

  /** Its own calls, and those of the diagrams that it refers to. */
  final Message[] alphabet;

  /** By signature, whether the alphabet has such a call. */
  final boolean[] heeds;

  /** A participant or a parameter. */
  static final class Lifeline {
    final String name;

    /** The name of its class, or nothing. */
    final String type;

    /** Whether only a creation or a value can bind it. */
    final boolean isGiven;

    /** Whether the script has a field for it. */
    final boolean isRead;

    Lifeline(ByteBuffer in) {
      name = text(in);
      type = text(in);
      isGiven = flag(in);
      isRead = flag(in);
    }
  }

  /** An entry of the core's {@code alphabet.rs}. */
  static final class Message {
    final int via;
    final int contract;
    final int step;
    final int receiver;
    final boolean isRoot;

    Message(ByteBuffer in) {
      via = in.getInt();
      contract = in.getInt();
      step = in.getInt();
      receiver = in.getInt();
      isRoot = flag(in);
    }
  }

  PickglassContract(int number, ByteBuffer in, PickglassScript[] scripts, int signatures) {
    this.number = number;
    name = text(in);
    file = text(in);
    line = in.getInt();
    isAlways = flag(in);
    int own = in.getInt();
    script = own < 0 ? null : scripts[own];
    parameters = in.getInt();
    loops = in.getInt();
    positions = numbers(in);
    lifelines = new Lifeline[in.getInt()];
    for (int at = 0; at < lifelines.length; at++) {
      lifelines[at] = new Lifeline(in);
    }
    steps = new PickglassStep[in.getInt()];
    for (int at = 0; at < steps.length; at++) {
      steps[at] = new PickglassStep(this, at, in);
    }
    alphabet = new Message[in.getInt()];
    for (int at = 0; at < alphabet.length; at++) {
      alphabet[at] = new Message(in);
    }
    heeds = new boolean[signatures];
  }

  /** Runs once all the contracts have been read. */
  void link(PickglassContract[] all) {
    for (Message message : alphabet) {
      for (int signature : all[message.contract].steps[message.step].signatures) {
        heeds[signature] = true;
      }
    }
  }

  /** The call that deploys an {@code <<always>>} contract. */
  PickglassStep first() {
    int at = 0;
    while (steps[at].kind != PickglassStep.CALL) {
      at++;
    }
    return steps[at];
  }
}
