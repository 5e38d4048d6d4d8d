package java.lang;

/** What taint needs to know about a class. It holds no class, and so pins no loader. */
final class PickglassKind {
  /** A value whose label says all: a string, a box, an enum constant, a date. */
  static final int SCALAR = 0;

  static final int ARRAY = 1;

  /** A JDK collection or map that can be gone through without running the program's code. */
  static final int WALKABLE = 2;

  /** The project's class or a subclass of one, whose fields have shadows. */
  static final int PROJECT = 3;

  static final int LAMBDA = 4;
  static final int OTHER = 5;

  // Traits. A test for an interface that fails is a slow search, so their answers are kept.
  /** It may fill an array that it is given. */
  static final int READABLE = 1;

  /** A method that is given it may write to it. */
  static final int FILLABLE = 2;

  /** Others may be wrapped around it. */
  static final int STREAM = 4;

  /** It is a library's object, and a call that was skipped could have changed what it holds. */
  static final int CHANGEABLE = 8;

  final int nature;
  final int traits;

  /** The offsets of all its shadows, inherited ones too. */
  final long[] shadows;

  /** For each shadow, the offset of its field if that holds a reference, or else -1. */
  final long[] references;

  /** The core's number for it, once a model has been asked for. */
  int number;

  PickglassKind(int nature, int traits, long[] shadows, long[] references) {
    this.nature = nature;
    this.traits = traits;
    this.shadows = shadows;
    this.references = references;
  }
}
