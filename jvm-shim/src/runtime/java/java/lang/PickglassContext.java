package java.lang;

import java.util.Arrays;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.DontInline;

/** One thread's frames. It knows its thread only by number, and so keeps no thread alive. */
final class PickglassContext {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();

  /** {@code Thread.getId} can be overridden. */
  private static final long THREAD_ID = UNSAFE.objectFieldOffset(Thread.class, "tid");

  /** Spares most calls the lookup of a thread-local. */
  private static final PickglassContext[] RECENT = new PickglassContext[256];

  private static final ThreadLocal<PickglassContext> OWN = new ThreadLocal<>();

  /** That of the thread which last began a test. It is quicker to reach than {@link #RECENT}. */
  private static PickglassContext testing = new PickglassContext(-1);

  private final long thread;

  /** By depth. Frame 0 stands for whatever called the thread's outermost probed method. */
  PickglassFrame[] frames = new PickglassFrame[16];

  /** An index and not a reference, which would cost each call two write barriers. */
  int depth;

  /** The call that collects the guards that did not throw, or null. */
  PickglassFrame watcher;

  /** The place of the last call to a mock library's {@code verify}, or -1. */
  int verification = -1;

  /** What the core has been told since {@link #epoch} began. */
  final long[] told = new long[256];

  int epoch;

  private PickglassContext(long thread) {
    this.thread = thread;
    frames[0] = new PickglassFrame(this, null);
  }

  static PickglassContext current() {
    long thread = UNSAFE.getLong(Thread.currentThread(), THREAD_ID);
    PickglassContext likeliest = testing;
    return likeliest.thread == thread ? likeliest : recent(thread);
  }

  /** This thread begins a test. */
  void favour() {
    testing = this;
  }

  PickglassFrame top() {
    return frames[depth];
  }

  @DontInline
  PickglassFrame grow(PickglassFrame caller) {
    if (caller.depth + 1 == frames.length) {
      frames = Arrays.copyOf(frames, frames.length * 2);
    }
    PickglassFrame frame = new PickglassFrame(this, caller);
    frames[frame.depth] = frame;
    caller.callee = frame;
    return frame;
  }

  @DontInline
  private static PickglassContext recent(long thread) {
    PickglassContext recent = RECENT[(int) thread & (RECENT.length - 1)];
    return recent != null && recent.thread == thread ? recent : own(thread);
  }

  @DontInline
  private static PickglassContext own(long thread) {
    PickglassContext context = OWN.get();
    if (context == null) {
      context = new PickglassContext(thread);
      OWN.set(context);
    }
    RECENT[(int) thread & (RECENT.length - 1)] = context;
    return context;
  }
}
