package java.lang;

import static java.lang.PickglassLibrary.numbers;
import static java.lang.PickglassLibrary.text;

import java.nio.ByteBuffer;

/** One step of a diagram. The kinds are the actions of the core's {@code contract.rs}. */
final class PickglassStep {
  static final int CALL = 0;
  static final int RETURN = 1;
  static final int CLOSE = 2;
  static final int RUN = 3;
  static final int BIND = 4;
  static final int UNBIND = 5;
  static final int REF = 6;
  static final int GUARD = 7;
  static final int CHOICE = 8;
  static final int BEGIN = 9;
  static final int LIMIT = 10;
  static final int AGAIN = 11;
  static final int ROUND = 12;
  static final int LEAVE = 13;
  static final int OPERAND = 14;
  static final int JUMP = 15;
  static final int END = 16;

  // Flags.
  static final int TAKES_MORE = 1;
  static final int DIRECT = 2;
  static final int STATIC = 4;
  static final int CREATES = 8;
  static final int MAY_BE_SILENT = 16;

  // What becomes of a value.
  static final int EQUALS = 1;
  static final int STORE = 2;
  static final int TIE = 3;

  final PickglassContract contract;
  final int at;
  final int kind;
  final int line;

  /** Its line in the notation. */
  final String text;

  /** The policy that the diagram chooses here, or -1. */
  final int policy;

  /** Where a test that fails goes. */
  final int otherwise;

  /**
   * Its number among the diagram's tests: guards, choices and the bounds of loops. Otherwise -1.
   */
  final int test;

  /** A lifeline, a loop's counter, or the contract of a {@code ref}. */
  final int subject;

  /** Of the script. */
  final int piece;

  /** A loop's bound, a jump's target, or the policy that a {@code ref} names. */
  final int number;

  private final int flags;

  /** The class of a return's exception, or the context that a {@code ref} names. Else empty. */
  final String name;

  final int[] signatures;

  /**
   * For each value of a message, what becomes of it, then the piece or lifeline. For a {@code ref},
   * the own lifeline that binds each of the other diagram's, or -1.
   */
  final int[] values;

  PickglassStep(PickglassContract contract, int at, ByteBuffer in) {
    this.contract = contract;
    this.at = at;
    kind = in.getInt();
    test =
        kind == GUARD || kind == CHOICE || kind == LIMIT || kind == AGAIN ? contract.tests++ : -1;
    line = in.getInt();
    text = text(in);
    policy = in.getInt();
    otherwise = in.getInt();
    subject = in.getInt();
    piece = in.getInt();
    number = in.getInt();
    flags = in.getInt();
    name = text(in);
    signatures = numbers(in);
    values = numbers(in);
  }

  /** Whether it has any of these flags. */
  boolean is(int wanted) {
    return (flags & wanted) != 0;
  }

  /** Whether a call is of this message's method. */
  boolean names(PickglassEvent call) {
    int extra = call.arguments.length - values.length / 2;
    for (int signature : signatures) {
      if (signature == call.signature) {
        return extra == 0 || (extra > 0 && is(TAKES_MORE));
      }
    }
    return false;
  }

  /** Whether a call has ended in the way of this return. */
  boolean answers(PickglassEvent call) {
    return name.isEmpty() ? !call.threw : call.threw && PickglassObjects.isA(call.result, name);
  }

  /** The class of the lifeline that it is sent to. */
  String type() {
    return contract.lifelines[subject].type;
  }
}
