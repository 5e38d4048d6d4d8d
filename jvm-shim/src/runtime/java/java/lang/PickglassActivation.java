package java.lang;

/** A call whose end a monitor waits for: one that it took for a message, or that it sits out. */
final class PickglassActivation {
  final PickglassMonitor monitor;
  final PickglassEvent call;
  final PickglassActivation nextTaker;

  /** The message, with the scene and the call around it. All null for a call that is sat out. */
  final PickglassStep step;

  final PickglassScene scene;
  final PickglassActivation below;

  PickglassActivation(
      PickglassMonitor monitor,
      PickglassEvent call,
      PickglassStep step,
      PickglassScene scene,
      PickglassActivation below) {
    this.monitor = monitor;
    this.call = call;
    this.step = step;
    this.scene = scene;
    this.below = below;
    nextTaker = call.takers;
    call.takers = this;
  }

  /** Whether a call within this one would be the same message, to the same object. */
  boolean isReenteredBy(PickglassEvent other) {
    return other.signature == call.signature
        && step.names(other)
        && (other.receiver == call.receiver || tie().is(other.receiver));
  }

  /** Whether such a call only takes the work over, as one overload does from another. */
  boolean delegatesTo(PickglassEvent other) {
    if (other == call || !isReenteredBy(other) || other.overload == call.overload) {
      return false;
    }
    for (PickglassEvent running = other.outer;
        running != null && running != call.outer;
        running = running.outer) {
      if (other.repeats(running)) {
        return false;
      }
    }
    return true;
  }

  PickglassTie tie() {
    return scene.ties[step.subject];
  }
}
