package kernel;

/** Loops over arrays: filling, sorting, counting and summing. */
final class Series {
  private static final int BUCKETS = 64;

  private final int[] values;
  private int state;

  /** Holds each number below {@code length} once, in an order that depends on the seed. */
  Series(int length, int seed) {
    values = new int[length];
    state = seed;
    for (int index = 0; index < length; index++) {
      int other = nextRandom() % (index + 1);
      values[index] = values[other];
      values[other] = index;
    }
  }

  int nextRandom() {
    state = state * 1_664_525 + 1_013_904_223;
    return state >>> 8;
  }

  int[] histogram() {
    int[] counts = new int[BUCKETS];
    for (int value : values) {
      counts[value % BUCKETS]++;
    }
    return counts;
  }

  long weightedSum() {
    long sum = 0;
    for (int index = 0; index < values.length; index++) {
      sum += (long) index * values[index];
    }
    return sum;
  }

  /** A merge sort, from the bottom up. */
  void sort() {
    int[] merged = new int[values.length];
    for (int width = 1; width < values.length; width *= 2) {
      for (int start = 0; start < values.length; start += 2 * width) {
        int middle = Math.min(start + width, values.length);
        merge(start, middle, Math.min(middle + width, values.length), merged);
      }
      System.arraycopy(merged, 0, values, 0, values.length);
    }
  }

  private void merge(int start, int middle, int end, int[] merged) {
    int left = start;
    int right = middle;
    for (int index = start; index < end; index++) {
      boolean takesLeft = right == end || (left < middle && values[left] <= values[right]);
      merged[index] = takesLeft ? values[left++] : values[right++];
    }
  }
}
