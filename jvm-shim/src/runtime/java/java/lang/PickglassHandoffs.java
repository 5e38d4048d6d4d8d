package java.lang;

import static java.lang.PickglassLabels.coarse;

/**
 * Carries labels across what no call connects: from one thread to another through an executor or a
 * future, and from a stub to the code that calls it. A label is filed under its value, and is
 * forgotten once no test is running.
 */
final class PickglassHandoffs {
  /** The call that is running a parallel stream, or null. */
  static volatile PickglassFrame sharer;

  private static volatile PickglassBox shared;
  private static volatile PickglassElements adrift = new PickglassElements();
  private static volatile int round;

  private PickglassHandoffs() {}

  static void offer(Object value, int label) {
    if (label == 0) {
      return;
    }
    PickglassBox stream = shared;
    if (stream != null && value == null) {
      stream.mix(coarse(label));
    } else if (stream != null) {
      stream
          .obtainTable()
          .put(PickglassElements.fingerprint(value), PickglassElements.NOWHERE, label);
    }
    if (value != null) {
      current().putLatest(PickglassElements.fingerprint(value), label);
    }
  }

  /** The label that a value was offered with, or {@link PickglassElements#MISSING}. */
  static int find(Object value) {
    PickglassBox stream = shared;
    int label = stream == null ? PickglassElements.MISSING : PickglassStreams.find(stream, value);
    PickglassElements offers = current();
    return label != PickglassElements.MISSING || value == null || offers.all() == 0
        ? label
        : offers.find(PickglassElements.fingerprint(value), PickglassElements.NOWHERE);
  }

  /** All that is on offer, for a value that cannot be told by its fingerprint. */
  static int anything() {
    PickglassBox stream = shared;
    return coarse(stream == null ? current().all() : stream.anything());
  }

  /** Lets other threads' callbacks use a call's pool until the call ends. */
  static void share(PickglassFrame call) {
    shared = call.pool;
    sharer = call;
  }

  static void unshare() {
    sharer = null;
    shared = null;
  }

  private static PickglassElements current() {
    if (round != PickglassChecks.round()) {
      forget();
    }
    return adrift;
  }

  private static synchronized void forget() {
    int now = PickglassChecks.round();
    if (round != now) {
      adrift = new PickglassElements();
      round = now;
    }
  }
}
