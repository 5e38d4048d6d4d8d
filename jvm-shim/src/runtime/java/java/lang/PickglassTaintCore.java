package java.lang;

/** What state coverage's runtime asks of the native library. Not an API. No method throws. */
public interface PickglassTaintCore {
  /** The label of all that two labels hold. */
  int union(int one, int other);

  /** The label that holds the same outputs, each marked as approximate. */
  int coarse(int label);

  /** A label has reached an assertion on this thread. */
  void check(int label, int assertion);

  /** A label has reached code that has no taint probes, or an object that is refused a box. */
  void lose(int label, boolean refused);

  /** A method that has no taint probes is running. */
  void opaque(int method);

  /** Numbers a class, given its name, its superclasses' and then its interfaces'. */
  int type(String[] lineage);

  /** The model of a call on a receiver of this type, as {@link PickglassModel} reads it. */
  int model(int type, int tag, boolean inherited);

  /** The instance fields that a class declares, or null if it is not the project's. */
  String[] fields(String className);

  /** The class and the field that a link names. */
  String[] link(int link);

  /** The cell of a static field, or -1. */
  int cell(String className, String field);
}
