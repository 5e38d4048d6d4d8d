package java.lang;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinWorkerThread;

/** One thread's monitors, and the watched calls that are running on it. */
final class PickglassTrack {
  private static final int MAX_MONITORS = 4096;
  private static final ThreadLocal<PickglassTrack> TRACKS = new ThreadLocal<>();

  /** Oldest first. Those that are over go at the next event. */
  private final List<PickglassMonitor> monitors = new ArrayList<>();

  private long deployed;
  private PickglassEvent top;

  /** Set while a monitor or a launch block runs, whose own calls are no events. */
  boolean isBusy;

  /** Null until it is asked for. */
  private Boolean isPooled;

  /** Whether the thread runs the tasks of a pool, which any test may have given it. */
  boolean isPooled() {
    if (isPooled == null) {
      Thread thread = Thread.currentThread();
      boolean found = thread instanceof ForkJoinWorkerThread;
      for (StackTraceElement frame : thread.getStackTrace()) {
        found |= frame.getClassName().equals("java.util.concurrent.ThreadPoolExecutor");
      }
      // The frameworks make a pool for one test, to enforce its timeout.
      isPooled = found && !thread.getName().matches("(junit-.*timeout|TestNG-method).*");
    }
    return isPooled;
  }

  static PickglassTrack current() {
    PickglassTrack track = TRACKS.get();
    if (track == null) {
      track = new PickglassTrack();
      TRACKS.set(track);
    }
    return track;
  }

  boolean heeds(int signature) {
    for (int at = 0; at < monitors.size(); at++) {
      if (monitors.get(at).contract.heeds[signature]) {
        return true;
      }
    }
    return false;
  }

  /** Returns the event whose end the probe must report. */
  PickglassEvent enter(PickglassEvent call) {
    PickglassEvent outer = top;
    boolean follows =
        call.place == PickglassEvent.IN_CALLEE
            && outer != null
            && outer.place != PickglassEvent.IN_CALLEE
            && !outer.isEntered
            && outer.signature == call.signature
            && outer.arguments.length == call.arguments.length;
    if (follows && outer.receiver == call.receiver) {
      // The same call. Only a launch block before the callee can have deployed a monitor since.
      outer.isEntered = true;
      outer.calleeOverload = call.overload;
      if (deployed > outer.monitorsBefore && outer.place == PickglassEvent.AT_CALL) {
        offer(outer, null, outer.monitorsBefore);
      }
      if (outer.isMocked) {
        trigger(outer, null);
      }
      return outer;
    }
    call.outer = outer;
    top = call;
    if (call.place != PickglassEvent.AT_CHAINED_CALL) {
      PickglassEvent proxied = follows && PickglassObjects.isProxy(outer.receiver) ? outer : null;
      offer(call, proxied, 0);
      call.isMocked =
          call.place == PickglassEvent.AT_CALL
              && PickglassContracts.library.triggered[call.signature] != null
              && PickglassMockito.isMock(call.receiver);
      if (!call.isMocked) {
        trigger(call, proxied);
      }
    }
    call.monitorsBefore = deployed;
    prune();
    return call;
  }

  /** {@code proxied} is the call on a proxy that has led to this one on its target, or null. */
  private void offer(PickglassEvent call, PickglassEvent proxied, long firstSerial) {
    for (int at = 0, count = monitors.size(); at < count; at++) {
      PickglassMonitor monitor = monitors.get(at);
      PickglassActivation taken = proxied == null ? null : proxied.takenBy(monitor);
      if (taken == null && monitor.serial >= firstSerial) {
        offer(call, monitor);
      } else if (taken != null
          && taken.step != null
          && !monitor.isOver
          && taken.tie().target == proxied.receiver) {
        taken.tie().target = call.receiver;
        taken.scene.share(taken.step.subject, taken.step.line);
      }
    }
  }

  /**
   * A scenario that starts within another of the same deployment site is its own monitor's affair,
   * unless the outer diagram shows what happens in that call.
   */
  private void offer(PickglassEvent call, PickglassMonitor monitor) {
    boolean wasWaiting = monitor.top == null;
    monitor.began(call);
    for (int at = 0; wasWaiting && monitor.top != null && monitors.get(at) != monitor; at++) {
      PickglassMonitor outer = monitors.get(at);
      if (outer.contract == monitor.contract
          && outer.top != null
          && outer.site.equals(monitor.site)
          && (outer.top.call != call || (outer.top.below != null && outer.awaitsEnd()))) {
        outer.sitOut(call);
      }
    }
  }

  private void trigger(PickglassEvent call, PickglassEvent proxied) {
    PickglassContract[] triggered = PickglassContracts.library.triggered[call.signature];
    for (int at = 0; triggered != null && at < triggered.length; at++) {
      PickglassStep first = triggered[at].first();
      boolean hasReceiver = !first.is(PickglassStep.STATIC | PickglassStep.CREATES);
      boolean fits =
          first.names(call) && (!hasReceiver || PickglassObjects.isA(call.receiver, first.type()));
      boolean isSeen =
          proxied != null
              && !proxied.isMocked
              && PickglassObjects.isA(proxied.receiver, first.type());
      if (fits && !isSeen && !isTakenAs(call, first) && !isDelegated(call, triggered[at])) {
        Class<?> neighbour = hasReceiver ? call.receiver.getClass() : null;
        PickglassMonitor monitor = deploy(triggered[at], new Object[0], 0, "always", neighbour);
        offer(call, monitor);
      }
    }
  }

  private boolean isDelegated(PickglassEvent call, PickglassContract contract) {
    for (int at = 0; at < monitors.size(); at++) {
      if (monitors.get(at).contract == contract && monitors.get(at).isDelegatedTo(call)) {
        return true;
      }
    }
    return false;
  }

  /** Whether a monitor follows the call as this message already, by way of a {@code ref}. */
  private static boolean isTakenAs(PickglassEvent call, PickglassStep first) {
    PickglassActivation taker = call.takers;
    while (taker != null && (taker.step != first || !taker.monitor.contract.isAlways)) {
      taker = taker.nextTaker;
    }
    return taker != null;
  }

  /** Throws a breach if the arguments do not fit. */
  PickglassMonitor deploy(
      PickglassContract contract, Object[] arguments, int policy, String site, Class<?> neighbour) {
    PickglassMonitor monitor = new PickglassMonitor(contract, site, neighbour);
    monitor.bind(arguments, policy);
    PickglassContracts.LIVE.incrementAndGet();
    monitor.serial = deployed++;
    prune();
    if (monitors.size() == MAX_MONITORS) {
      PickglassMonitor oldest = monitors.remove(0);
      oldest.finish();
      PickglassRuntime.core.warn(
          "one thread has more than "
              + MAX_MONITORS
              + " unfinished deployments, so Pickglass no longer checks the oldest of "
              + oldest.contract.name);
    }
    monitors.add(monitor);
    monitor.start();
    return monitor;
  }

  /** The first object of its class that a creation's constructors come to is the one it makes. */
  void constructed(Object made) {
    PickglassEvent call = top;
    while (call != null && call.place == PickglassEvent.AT_CHAINED_CALL) {
      call = call.outer;
    }
    PickglassLibrary library = PickglassContracts.library;
    if (call != null
        && call.result == null
        && library.methods[call.signature].equals("<init>")
        && PickglassObjects.isA(made, library.classes[call.signature])) {
      call.result = made;
      for (PickglassActivation taker = call.takers; taker != null; taker = taker.nextTaker) {
        taker.monitor.created(taker, made);
      }
    }
  }

  void end(PickglassEvent call, Object result, boolean threw) {
    // No probe sees an exception leave a constructor before its call of super().
    while (top != null && !call.hasEnded) {
      PickglassEvent ended = top;
      top = ended.outer;
      ended.hasEnded = true;
      ended.threw = threw || ended != call;
      ended.result = ended == call || threw ? result : null;
      for (PickglassActivation taker = ended.takers; taker != null; taker = taker.nextTaker) {
        taker.monitor.ended(taker);
      }
      ended.release();
    }
    prune();
  }

  /**
   * Ends the deployments that a test or a test class has left open: those on this thread, and those
   * on others that are in no call of their diagram.
   */
  void closeAll(PickglassOwner owner) {
    for (PickglassMonitor monitor : monitors.toArray(new PickglassMonitor[0])) {
      if (monitor.owner == owner && !monitor.isGlobal) {
        monitor.closeWithTest();
      }
    }
    for (PickglassMonitor monitor : owner.takeStrays()) {
      if (monitor.top == null) {
        monitor.closeWithTest();
      }
    }
    prune();
  }

  /** Gives up on all monitors, since one may have missed an event. */
  void abandon(Throwable failure) {
    for (int at = 0; at < monitors.size(); at++) {
      monitors.get(at).finish();
    }
    monitors.clear();
    PickglassRuntime.failed(
        "check the contracts that were deployed on one thread to their end", failure);
  }

  private void prune() {
    for (int at = monitors.size() - 1; at >= 0; at--) {
      if (monitors.get(at).isOver) {
        monitors.remove(at);
      }
    }
  }
}
