package java.lang;

/**
 * Limits how often one test may give the same label to a new array or library object, and how many
 * iterators and entries it may tie to containers that have no labels.
 *
 * <p>Each box is a weak reference, and a loop that makes millions spends its time in the garbage
 * collector. By then the label has shown where it goes. One that is refused a box is reported as
 * lost, so its outputs are unmeasured unless they have been seen to be checked.
 *
 * <p>Threads may race on the counts, which only makes them too low.
 */
final class PickglassRations {
  /** How many boxes a test may make before any is refused. */
  private static final int FREE = 1 << 16;

  /** How many more it may then make for each label. */
  private static final int EACH = 1 << 10;

  /** A label above its count. */
  private static final long[] COUNTS = new long[1 << 12];

  /** How many iterators and entries a test may tie to containers that have no labels yet. */
  private static final int TIES = 1 << 12;

  private static int epoch;
  private static int made;
  private static int tied;

  private PickglassRations() {}

  static boolean grantsTie() {
    if (isOutOfTies()) {
      return false;
    }
    tied++;
    return true;
  }

  static boolean isOutOfTies() {
    renew();
    return tied >= TIES;
  }

  static boolean grants(int label) {
    renew();
    if (made < FREE) {
      if (++made == FREE) {
        java.util.Arrays.fill(COUNTS, 0);
      }
      return true;
    }
    int slot = label * 0x9E3779B1 >>> Integer.numberOfLeadingZeros(COUNTS.length - 1);
    long first = (long) label << Integer.SIZE;
    long count = COUNTS[slot] - first;
    if (count == EACH) {
      PickglassChecks.refuse(label);
      return false;
    }
    COUNTS[slot] = first + (count >= 0 && count < EACH ? count + 1 : 1);
    return true;
  }

  private static void renew() {
    if (epoch != PickglassChecks.epoch()) {
      epoch = PickglassChecks.epoch();
      made = 0;
      tied = 0;
    }
  }
}
