package java.lang;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A test or a container of tests, with what it covers and violates while it runs. */
final class PickglassOwner {
  /** Of one owner. Only the first violation of a line is kept. */
  private static final int MAX_FINDINGS = 16;

  final int framework;
  final boolean isTest;
  final Thread thread = Thread.currentThread();

  /** What its thread was running before it. */
  final PickglassOwner outer;

  /** The framework's. Null while a test's fixtures are made. */
  volatile String id;

  volatile boolean isFinished;

  /** Whether an assumption has failed, so that the test need not finish its scenarios. */
  volatile boolean isSkipped;

  private final Map<List<Object>, PickglassTally> tallies = new HashMap<>();
  private final List<PickglassFinding> findings = new ArrayList<>();
  private int recorded;

  /** What the API has deployed for it on other threads than its own. */
  private final List<PickglassMonitor> strays = new ArrayList<>();

  PickglassOwner(int framework, boolean isTest, String id, PickglassOwner outer) {
    this.framework = framework;
    this.isTest = isTest;
    this.id = id;
    this.outer = outer;
  }

  synchronized PickglassTally tally(PickglassContract contract, int policy, String context) {
    List<Object> key = List.of(contract, policy, context);
    PickglassTally tally = tallies.get(key);
    if (tally == null) {
      tally = new PickglassTally(this, contract, policy, context);
      tallies.put(key, tally);
    }
    return tally;
  }

  synchronized void adopt(PickglassMonitor monitor) {
    for (int at = strays.size() - 1; at >= 0; at--) {
      if (strays.get(at).isOver) {
        strays.remove(at);
      }
    }
    if (this != PickglassOwners.NOBODY && thread != Thread.currentThread()) {
      strays.add(monitor);
    }
  }

  synchronized List<PickglassMonitor> takeStrays() {
    List<PickglassMonitor> taken = List.copyOf(strays);
    strays.clear();
    return taken;
  }

  synchronized void add(PickglassFinding finding) {
    boolean isNew = findings.size() < MAX_FINDINGS || this == PickglassOwners.NOBODY;
    for (PickglassFinding known : findings) {
      isNew &=
          known.breach.line != finding.breach.line
              || !known.breach.file.equals(finding.breach.file);
    }
    if (isNew) {
      findings.add(finding);
    }
    if (isFinished || this == PickglassOwners.NOBODY) {
      tellViolations();
    }
  }

  /** Records the new violations. Returns null if there are none, or if they fail no test. */
  synchronized AssertionError takeViolations() {
    AssertionError first = null;
    for (; recorded < findings.size(); recorded++) {
      if (isSkipped && findings.get(recorded).breach.isEarlyEnd) {
        continue;
      }
      AssertionError failure = findings.get(recorded).record(test());
      if (first == null) {
        first = failure;
      } else {
        first.addSuppressed(failure);
      }
    }
    return PickglassContracts.fails ? first : null;
  }

  private void tellViolations() {
    AssertionError failure = takeViolations();
    if (failure != null) {
      String title = failure.getMessage().substring(0, failure.getMessage().indexOf('\n'));
      PickglassRuntime.core.warn(
          title
              + ", at a time when no test could be failed for it; the report has it, and `check`"
              + " fails");
    }
  }

  synchronized void finish() {
    isFinished = true;
    tellViolations();
    for (PickglassTally tally : tallies.values()) {
      tally.record(test());
    }
    tallies.clear();
  }

  private String test() {
    return isTest && id != null ? id : "";
  }
}
