package dev.pickglass.api;

/** A contract that is being checked. One that is left open is closed as its test ends. */
public final class Deployment implements AutoCloseable {
  /** Null without the agent. */
  private final Runnable end;

  Deployment(Runnable end) {
    this.end = end;
  }

  /**
   * Stops checking. If messages are still due, that is a violation. It throws nothing: a violation
   * fails the test as that ends. A second call does nothing.
   */
  @Override
  public void close() {
    if (end != null) {
      end.run();
    }
  }
}
