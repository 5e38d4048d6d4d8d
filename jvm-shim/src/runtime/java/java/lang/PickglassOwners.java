package java.lang;

import java.util.ArrayList;
import java.util.List;

/** Which test a monitor works for. The events are those that the core hears too. */
final class PickglassOwners {
  /** Has what happens outside every test, or on a thread that several might be using. */
  static final PickglassOwner NOBODY = new PickglassOwner(-1, false, "", null);

  /** A thread starts with that of the thread which made it. */
  private static final InheritableThreadLocal<PickglassOwner> CURRENT =
      new InheritableThreadLocal<>();

  /** Outermost first. */
  private static final List<PickglassOwner> OPEN = new ArrayList<>();

  private PickglassOwners() {}

  /**
   * The thread's own, or else the test that made the thread, unless for a pool, or else the only
   * test that runs.
   */
  static PickglassOwner current() {
    PickglassOwner owner = own();
    if (owner != null) {
      return owner;
    }
    owner = CURRENT.get();
    if (owner != null
        && owner.isTest
        && !owner.isFinished
        && !PickglassTrack.current().isPooled()) {
      return owner;
    }
    synchronized (OPEN) {
      int tests = 0;
      for (PickglassOwner open : OPEN) {
        tests += open.isTest ? 1 : 0;
        owner = open.isTest ? open : owner;
      }
      return tests == 1 ? owner : NOBODY;
    }
  }

  /** The innermost that began on this thread and still runs, or null. */
  static PickglassOwner own() {
    PickglassOwner owner = CURRENT.get();
    while (owner != null && owner.isFinished) {
      owner = owner.outer;
    }
    return owner != null && owner.thread == Thread.currentThread() ? owner : null;
  }

  static void hear(int framework, int event, String id) {
    if (framework == PickglassHooks.JUNIT_4
        && event == PickglassHooks.TEST_ABORTED
        && own() != null) {
      own().isSkipped = true;
    }
    synchronized (OPEN) {
      // One framework may run another, as Vintage runs JUnit 4. Only the outer one counts.
      if (!OPEN.isEmpty() && OPEN.get(0).framework != framework) {
        return;
      }
    }
    PickglassOwner own = own();
    if (own != null && own.id == null && event != PickglassHooks.PREPARING) {
      if (event == PickglassHooks.TEST_STARTED) {
        own.id = id;
        return;
      }
      finish(own);
      own = own();
    }
    switch (event) {
      case PickglassHooks.CONTAINER_STARTED -> open(new PickglassOwner(framework, false, id, own));
      case PickglassHooks.PREPARING, PickglassHooks.TEST_STARTED -> {
        if (own == null || !own.isTest || (id != null && !id.equals(own.id))) {
          open(new PickglassOwner(framework, true, id, own));
        }
      }
      case PickglassHooks.CONTAINER_FINISHED, PickglassHooks.TEST_FINISHED ->
          finish(own != null && id.equals(own.id) ? own : find(id));
      default -> {}
    }
  }

  static void finishAll() {
    for (PickglassOwner owner = find(null); owner != null; owner = find(null)) {
      finish(owner);
    }
    NOBODY.finish();
    PickglassLauncher.tellUnfinished();
  }

  /** Ends the deployments that the owner has left open. */
  static void closeDeployments(PickglassOwner owner) {
    PickglassTrack track = PickglassTrack.current();
    track.isBusy = true;
    try {
      track.closeAll(owner);
    } catch (Throwable failure) {
      track.abandon(failure);
    } finally {
      track.isBusy = false;
    }
  }

  private static void open(PickglassOwner owner) {
    CURRENT.set(owner);
    synchronized (OPEN) {
      OPEN.add(owner);
    }
  }

  /** The last that is open with this id, or with any for null. */
  private static PickglassOwner find(String id) {
    synchronized (OPEN) {
      PickglassOwner found = null;
      for (PickglassOwner open : OPEN) {
        found = id == null || id.equals(open.id) ? open : found;
      }
      return found;
    }
  }

  private static void finish(PickglassOwner owner) {
    if (owner != null) {
      closeDeployments(owner);
      synchronized (OPEN) {
        OPEN.remove(owner);
      }
      owner.finish();
    }
  }
}
