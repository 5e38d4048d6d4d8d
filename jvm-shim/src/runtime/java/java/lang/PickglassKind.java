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

  final int nature;

  /** The offsets of all its shadows, inherited ones too. */
  final long[] shadows;

  /** For each shadow, the offset of its field if that holds a reference, or else -1. */
  final long[] references;

  /** The core's number for it, once a model has been asked for. */
  int number;

  PickglassKind(int nature, long[] shadows, long[] references) {
    this.nature = nature;
    this.shadows = shadows;
    this.references = references;
  }
}
