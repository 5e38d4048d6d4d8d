package java.lang;

/** What a lifeline is bound to. A {@code ref} shares it between two diagrams. */
final class PickglassTie {
  /** Whether the next object of the type to get a message binds it. */
  boolean isFree;

  Object object;

  /** What the object stands for, if it is a proxy. Otherwise the object again. */
  Object target;

  static PickglassTie free() {
    PickglassTie tie = new PickglassTie();
    tie.isFree = true;
    return tie;
  }

  /** With null, no call is to it. */
  static PickglassTie to(Object object) {
    return new PickglassTie().bind(object);
  }

  PickglassTie bind(Object bound) {
    isFree = false;
    object = bound;
    target = PickglassObjects.behind(bound);
    return this;
  }

  boolean is(Object receiver) {
    return receiver != null && (receiver == object || receiver == target);
  }
}
