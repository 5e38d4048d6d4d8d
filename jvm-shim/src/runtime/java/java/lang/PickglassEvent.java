package java.lang;

/** One call of a watched method, from its start to its end. It also carries a launch's values. */
final class PickglassEvent {
  // Where its probe stands.
  static final int AT_CALL = 0;
  static final int IN_CALLEE = 1;
  static final int AT_CHAINED_CALL = 2;

  private static final Object[] NONE = {};

  final PickglassTrack track;
  final int signature;
  final int place;

  /**
   * Tell overloads apart: digests of the parameter types that its probe names, and of those in the
   * callee, which differ behind a bridge method.
   */
  int overload;

  int calleeOverload;

  /**
   * The signature of the method that makes the call, if that is known and watched. Otherwise -1.
   */
  int from;

  /** Null for a static method or a constructor. */
  Object receiver;

  Object[] arguments;
  private int given;

  /** The call that was running when it began. */
  PickglassEvent outer;

  /** How many monitors its thread had been given by then. */
  long monitorsBefore;

  /** Whether the probe in the callee has been passed too. */
  boolean isEntered;

  /** Whether it is on a mock, so that only the real method's body can start a scenario. */
  boolean isMocked;

  boolean hasEnded;
  boolean threw;

  /** What it returned, threw or created. */
  Object result;

  /** The first of those that wait for its end. */
  PickglassActivation takers;

  PickglassEvent(PickglassTrack track, Object receiver, int signature, int count, int place) {
    this.track = track;
    this.receiver = receiver;
    this.signature = signature;
    this.place = place;
    arguments = count == 0 ? NONE : new Object[count];
  }

  PickglassEvent with(Object argument) {
    arguments[given++] = argument;
    return this;
  }

  /** Whether the two are of one method on one object, and not just of one name. */
  boolean repeats(PickglassEvent earlier) {
    return signature == earlier.signature
        && receiver == earlier.receiver
        && (overload == earlier.overload || overload == earlier.calleeOverload);
  }

  /** A probe's local keeps the event, and must not keep the program's objects with it. */
  void release() {
    receiver = null;
    arguments = NONE;
    result = null;
    takers = null;
    outer = null;
  }

  /** Null if the monitor does not wait for its end. */
  PickglassActivation takenBy(PickglassMonitor monitor) {
    PickglassActivation taker = takers;
    while (taker != null && taker.monitor != monitor) {
      taker = taker.nextTaker;
    }
    return taker;
  }
}
