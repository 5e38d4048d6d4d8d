package java.lang;

/** What the runtime asks of the native library. Not an API. No method throws. */
public interface PickglassCore {
  /**
   * Resolves a link, or returns false if it concerns no state variable.
   *
   * @param numbers gets the row to mark, the def to store and the cell, each or -1
   * @param names gets the shadow field's name, then the classes of the receiver and of the field;
   *     those two stay null for an introduced field, and all three for a cell
   */
  boolean link(int link, int[] numbers, String[] names);

  /** The cell of a static field, or -1. */
  int cell(int loader, String className, String field);

  /** A class initialiser begins or ends on this thread. */
  void initializer(int initializer, boolean entering);

  /** Reports an event of {@link PickglassHooks}, with null for what it does not need. */
  void event(int framework, int event, String id, String name);

  /** Says on standard error, once, what went wrong. */
  void warn(String message);

  /** Completes the record. */
  void finish();
}
