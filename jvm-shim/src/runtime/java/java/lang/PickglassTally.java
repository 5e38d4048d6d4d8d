package java.lang;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What one test covers of one diagram, under one inherited policy and context. */
final class PickglassTally {
  /** A string has so many bits for each message: its step plus 1. The last is lowest. */
  static final int STEP_BITS = 12;

  private static final int MAX_VALUES = 1000;

  private final PickglassOwner owner;
  private final PickglassContract contract;
  private final int policy;
  private final String context;

  final boolean[] steps;

  /** By step, the string that last ended in it, which spares most looks at the set. */
  private final long[] latest;

  private final Set<Long> strings = new HashSet<>();
  private final Set<List<String>> values = new HashSet<>();

  /** By the step of a {@code ref}. */
  private final PickglassTally[] referred;

  PickglassTally(PickglassOwner owner, PickglassContract contract, int policy, String context) {
    this.owner = owner;
    this.contract = contract;
    this.policy = policy;
    this.context = context;
    steps = new boolean[contract.steps.length];
    latest = new long[steps.length];
    referred = new PickglassTally[steps.length];
  }

  /** This one, unless its monitor has outlived the test. */
  PickglassTally current() {
    return owner.isFinished ? PickglassOwners.current().tally(contract, policy, context) : this;
  }

  int policyAt(PickglassStep step) {
    return step.policy < 0 ? policy : step.policy;
  }

  /** Returns the string with one more message. */
  long extend(long before, PickglassStep message) {
    long string = (before << STEP_BITS | message.at + 1) & PickglassContracts.library.stringMask;
    if (latest[message.at] != string) {
      synchronized (this) {
        latest[message.at] = string;
        strings.add(string);
      }
    }
    return string;
  }

  synchronized void cover(String name, String value) {
    if (values.size() < MAX_VALUES) {
      values.add(List.of(name, value));
    } else if (!values.contains(List.of(name, value))) {
      PickglassRuntime.core.warn(
          "one test gave `cover` more than "
              + MAX_VALUES
              + " values in "
              + contract.name
              + "; the others are not recorded");
    }
  }

  /**
   * That of the diagram which a {@code ref} leads to. A recursion adds to the context only once.
   */
  PickglassTally referred(PickglassStep ref) {
    PickglassTally found = referred[ref.at];
    if (found == null) {
      String own = " > " + contract.name + ":" + ref.line;
      String inherited = (context + " ").contains(own + " ") ? context : context + own;
      PickglassContract other = PickglassContracts.library.contracts[ref.subject];
      found =
          owner.tally(
              other,
              ref.number < 0 ? policyAt(ref) : ref.number,
              ref.name.isEmpty() ? inherited : ref.name);
      referred[ref.at] = found;
    }
    return found;
  }

  synchronized void record(String test) {
    List<String> words = new ArrayList<>(List.of(test, context));
    for (List<String> value : values) {
      words.addAll(value);
    }
    int[] marked = new int[steps.length];
    int count = 0;
    for (int at = 0; at < steps.length; at++) {
      marked[count] = at;
      count += steps[at] ? 1 : 0;
    }
    long[] packed = new long[strings.size()];
    int next = 0;
    for (long string : strings) {
      packed[next++] = string;
    }
    PickglassContracts.core.covered(
        contract.number,
        policy,
        words.toArray(new String[0]),
        Arrays.copyOf(marked, count),
        packed);
  }
}
