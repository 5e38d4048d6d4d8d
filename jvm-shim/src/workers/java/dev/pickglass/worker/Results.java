package dev.pickglass.worker;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** What one run of some tests did, in the words of the reply. */
final class Results {
  private static final int LONGEST_MESSAGE = 300;

  private final List<String> records = new ArrayList<>();
  private final Set<String> selected;
  private final boolean isBaseline;
  private String running = "";
  private long since = System.nanoTime();

  Results(Set<String> selected, boolean isBaseline) {
    this.selected = selected;
    this.isBaseline = isBaseline;
    if (isBaseline) {
      Switches.harvest();
    }
  }

  synchronized void started(String test) {
    if (running.isEmpty() && selected.contains(test)) {
      harvest();
      running = test;
    }
  }

  synchronized void finished(String test) {
    if (test.equals(running)) {
      harvest();
      running = "";
    }
  }

  /** {@code id} may be that of an invocation of the running test, or of a container. */
  synchronized void failed(String id, Throwable cause) {
    String message = isBaseline ? Objects.toString(cause) : "";
    records.addAll(
        List.of(
            "failure",
            running,
            id,
            message.substring(0, Math.min(message.length(), LONGEST_MESSAGE))));
  }

  synchronized List<String> records() {
    harvest();
    if (isBaseline) {
      Switches.initialSlots()
          .forEach((type, slots) -> records.addAll(List.of("initial", "", type, slots)));
    }
    return records;
  }

  private void harvest() {
    if (isBaseline) {
      records.addAll(
          List.of("hits", running, Long.toString(System.nanoTime() - since), Switches.harvest()));
      since = System.nanoTime();
    }
  }
}
