package java.lang;

import static java.lang.PickglassLabels.coarse;
import static java.lang.PickglassLabels.union;

import java.util.Arrays;
import jdk.internal.misc.Unsafe;

/** The sinks. Not an API. */
public final class PickglassChecks {
  /** Stands in the place of an assertion for code that has no taint probes. */
  private static final int LOST = -1;

  /** Stands there for an object that has been refused a box. */
  private static final int REFUSED = -2;

  private static final Unsafe UNSAFE = Unsafe.getUnsafe();

  /** Two counters that the core advances: see {@link #epoch} and {@link #round}. */
  private static final long CLOCK = PickglassTaint.addresses[2];

  private PickglassChecks() {}

  /** A value reaches an assertion. What decided that the assertion ran counts, approximately. */
  public static void check(int label, int pc, PickglassFrame frame, int assertion) {
    tell(frame.context, union(label, coarse(union(pc, frame.wholePc()))), assertion);
  }

  /** Names the place of the assertion that is being called. */
  public static void at(PickglassFrame frame, int assertion) {
    frame.assertion = assertion;
  }

  /** A branch decides whether to throw. */
  public static void guard(int label, PickglassFrame frame) {
    PickglassFrame watcher = frame.context.watcher;
    if (watcher != null) {
      watcher.survived = union(watcher.survived, label, frame.wholePc());
    }
  }

  /** Changes whenever the core has handed out hits. */
  static int epoch() {
    return UNSAFE.getIntVolatile(null, CLOCK);
  }

  /** Changes whenever no test is running. */
  static int round() {
    return UNSAFE.getIntVolatile(null, CLOCK + 4);
  }

  static void lose(PickglassContext context, int label) {
    tell(context, label, LOST);
  }

  static void refuse(int label) {
    tell(PickglassContext.current(), label, REFUSED);
  }

  /** Follows a call to an assertion, whether it has returned or thrown. */
  static void checked(PickglassFrame frame) {
    int label = PickglassModel.watches(frame.model) ? frame.survived : frame.result;
    for (int position = 0; position < frame.count; position++) {
      if (position != PickglassModel.message(frame.model)) {
        label = union(label, frame.label(position), read(frame, position));
      }
    }
    label = PickglassModel.isApproximate(frame.model) ? coarse(label) : label;
    tell(frame.context, union(label, coarse(frame.callPc())), frame.assertion);
  }

  /** Follows a call that begins or continues a fluent assertion, and checks nothing yet. */
  static int subject(PickglassFrame frame, Object assertion) {
    int contents = union(PickglassContents.ofOperands(frame, 0), frame.messages);
    PickglassBox subject = null;
    for (int position = 0; position < frame.count && subject == null; position++) {
      subject = PickglassBoxes.owner(frame.object(position));
    }
    if (contents != 0 && assertion != null) {
      PickglassBox box = PickglassBoxes.obtain(assertion);
      box.mix(PickglassModel.isApproximate(frame.model) ? coarse(contents) : contents);
      if (subject != null && subject != box && subject.elements == null) {
        box.shape = subject.get() instanceof Throwable ? 0 : subject.shape;
        box.table = subject.table;
      }
    }
    int survived = PickglassModel.watches(frame.model) ? frame.survived : 0;
    return union(frame.labelsFrom(0), frame.result, survived);
  }

  static void tell(PickglassContext context, int label, int assertion) {
    if (label == 0) {
      return;
    }
    long[] told = context.told;
    if (context.epoch != epoch()) {
      context.epoch = epoch();
      Arrays.fill(told, 0);
    }
    long key = (long) assertion << 32 | label;
    int slot = (int) (key * 0x9E3779B97F4A7C15L >>> 40) & (told.length - 1);
    if (told[slot] != key) {
      if (assertion == LOST || assertion == REFUSED) {
        PickglassTaint.core.lose(label, assertion == REFUSED);
      } else {
        PickglassTaint.core.check(label, assertion);
      }
      told[slot] = key;
    }
  }

  private static int read(PickglassFrame frame, int position) {
    Object operand = frame.object(position);
    return switch (PickglassModel.reads(frame.model)) {
      case PickglassModel.READS_ALL -> PickglassContents.deep(operand);
      case PickglassModel.READS_SOME -> coarse(PickglassContents.deep(operand));
      case PickglassModel.READS_SIZE -> PickglassContainers.size(operand);
      default -> 0;
    };
  }
}
