package java.lang;

/** Reads a model of a method, which the core packs into an {@code int}. See its {@code Flow}. */
final class PickglassModel {
  static final int DIRECT = 0;
  static final int LAMBDA = 1;
  static final int OPAQUE = 2;
  static final int COMPONENTS = 3;
  static final int SUMMARY = 4;
  static final int ABSORB = 5;
  static final int IGNORE = 6;
  static final int VALUE = 7;
  static final int FIRST = 8;
  static final int PURE = 9;
  static final int EITHER = 10;
  static final int INSPECT = 11;
  static final int STORE = 12;
  static final int UPDATE = 13;
  static final int TRUNCATE = 14;
  static final int FORWARD = 15;
  static final int ARGUMENTS = 16;
  static final int ASYNC = 17;
  static final int AWAIT = 18;
  static final int CHECK = 19;
  static final int SUBJECT = 20;
  static final int VERIFY = 21;
  static final int FAIL = 22;
  static final int STREAM = 23;
  static final int STAGE = 24;
  static final int EACH = 25;
  static final int COLLECT = 26;
  static final int ARRAY_COPY = 27;
  static final int FILL = 28;
  static final int SIZE = 29;
  static final int ADD = 30;
  static final int ADD_FIRST = 31;
  static final int INSERT = 32;
  static final int SET = 33;
  static final int ADD_ALL = 34;
  static final int PUT = 35;
  static final int COMPUTE = 36;
  static final int ELEMENT = 37;
  static final int PEEK_FIRST = 38;
  static final int PEEK_LAST = 39;
  static final int TAKE_FIRST = 40;
  static final int TAKE_LAST = 41;
  static final int REMOVE = 42;
  static final int SEARCH = 43;
  static final int CLEAR = 44;
  static final int REORDER = 45;
  static final int WRAP = 46;
  static final int VIEW = 47;
  static final int KEYS = 48;
  static final int ITERATE = 49;
  static final int NEXT = 50;
  static final int ENTRY_KEY = 51;
  static final int ENTRY_VALUE = 52;
  static final int COPY = 53;
  static final int OF = 54;
  static final int OF_PAIRS = 55;

  // How much of its subject's contents a check reads. Any other value is nothing.
  static final int READS_ALL = 0;
  static final int READS_SOME = 1;
  static final int READS_SIZE = 2;

  private PickglassModel() {}

  static int flow(int model) {
    return model & 63;
  }

  static boolean isApproximate(int model) {
    return (model & 1 << 6) != 0;
  }

  static int reads(int model) {
    return model >>> 7 & 3;
  }

  /** Whether the second operand is an {@code int}. */
  static boolean isIndexed(int model) {
    return (model & 1 << 9) != 0;
  }

  /** Whether a primitive array among the operands is followed by an offset and a length. */
  static boolean isRanged(int model) {
    return (model & 1 << 10) != 0;
  }

  /** Whether the guards that do not throw during the call count as part of its result. */
  static boolean watches(int model) {
    return (model & 1 << 11) != 0;
  }

  /** The position of the operand that is an assertion's message, or -1. */
  static int message(int model) {
    return (model >>> 16) - 1;
  }
}
