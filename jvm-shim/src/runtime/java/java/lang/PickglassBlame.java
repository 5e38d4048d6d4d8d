package java.lang;

import static java.lang.PickglassObjects.show;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.StringJoiner;

/** Puts a violation into words, and finds the line of the diagram that it breaks. */
final class PickglassBlame {
  private PickglassBlame() {}

  /** For a call that is not expected. Throws if it is one of the diagram's messages. */
  static void checkTurn(PickglassMonitor monitor, PickglassEvent call) {
    PickglassContract[] all = PickglassContracts.library.contracts;
    PickglassStep innermost = null;
    PickglassStep onlyBar = null;
    for (PickglassScene scene = monitor.scene; scene != null; scene = scene.caller) {
      PickglassStep found = null;
      PickglassStep bar = null;
      int matches = 0;
      for (PickglassContract.Message message : scene.contract.alphabet) {
        PickglassStep step = all[message.contract].steps[message.step];
        PickglassTie tie = message.receiver < 0 ? null : scene.ties[message.receiver];
        if ((message.isRoot || monitor.top != null) && scene.matches(step, tie, call)) {
          PickglassStep own = lastBar(scene, message.via);
          if (found == null
              || (own != null
                  && (bar == null || scene.barred[own.test] > scene.barred[bar.test]))) {
            found = step;
            bar = own;
          }
          matches++;
        }
      }
      // A test that has failed since the last message is the cause, even in an outer diagram.
      if (bar != null && scene.barred[bar.test] > monitor.messages) {
        throw outOfTurn(monitor, call, found, bar);
      }
      if (innermost == null) {
        innermost = found;
        onlyBar = matches == 1 ? bar : null;
      }
    }
    if (innermost != null) {
      throw outOfTurn(monitor, call, innermost, onlyBar);
    }
  }

  /** The guard or bound that last kept the monitor from a step. */
  private static PickglassStep lastBar(PickglassScene scene, int message) {
    PickglassStep last = null;
    for (int at = 0; at < message; at++) {
      PickglassStep step = scene.contract.steps[at];
      if (step.otherwise > message
          && scene.barred[step.test] > (last == null ? 0 : scene.barred[last.test])) {
        last = step;
      }
    }
    return last;
  }

  private static PickglassBreach outOfTurn(
      PickglassMonitor monitor, PickglassEvent call, PickglassStep message, PickglassStep bar) {
    List<PickglassStep> expected = monitor.lookahead().expected(call);
    PickglassStep blamed = bar != null ? bar : expected.isEmpty() ? message : expected.get(0);
    String cause;
    if (bar == null) {
      cause = "out of turn";
    } else if (bar.kind == PickglassStep.GUARD) {
      cause = "though the guard of `" + bar.text + "` is false";
    } else {
      cause = "one repeat too many for `" + bar.text + "`";
    }
    String happened =
        spell(message, call) + " was called, " + cause + "; that is " + place(message, blamed);
    return new PickglassBreach(
        blamed.contract, blamed.line, list(expected, blamed, monitor), happened);
  }

  static PickglassBreach endedEarly(PickglassMonitor monitor, PickglassActivation ended) {
    PickglassEvent call = ended.call;
    String how = call.threw ? " threw " + show(call.result) : " returned";
    return due(
        monitor, call, spell(ended.step, call) + how, call.threw ? (Throwable) call.result : null);
  }

  static PickglassBreach closedEarly(PickglassMonitor monitor, String cause) {
    String hint = monitor.messages == 0 ? ", and no call on its thread had started it" : "";
    return due(monitor, null, cause + hint, null);
  }

  /** The last message that is expected is the one that nothing can do without. */
  private static PickglassBreach due(
      PickglassMonitor monitor, PickglassEvent event, String happened, Throwable cause) {
    List<PickglassStep> expected = monitor.lookahead().expected(event);
    PickglassScene scene = monitor.scene;
    PickglassStep blamed =
        expected.isEmpty() ? scene.contract.steps[scene.at] : expected.get(expected.size() - 1);
    PickglassContract contract = blamed.contract;
    PickglassBreach breach =
        new PickglassBreach(
            contract.name,
            contract.file,
            blamed.line,
            list(expected, blamed, monitor),
            happened,
            cause);
    breach.isEarlyEnd = true;
    return breach;
  }

  static PickglassBreach wrongValue(
      PickglassStep step, int position, Object expected, Object actual) {
    String subject = step.kind == PickglassStep.CALL ? "argument " + (position + 1) : "the result";
    boolean lookAlike = expected != null && actual != null && show(expected).equals(show(actual));
    String type = lookAlike ? ", a " + actual.getClass().getName() + " that does not equal it" : "";
    return new PickglassBreach(
        step.contract,
        step.line,
        "`" + step.text + "`, with " + subject + " equal to " + show(expected),
        subject + " was " + show(actual) + type);
  }

  static PickglassBreach indirect(PickglassStep step, PickglassActivation sender) {
    String method = spell(sender.step, sender.call);
    return new PickglassBreach(
        step.contract,
        step.line,
        "`" + step.text + "`",
        "the call was not made by " + method + " itself");
  }

  static PickglassBreach endless(PickglassStep step) {
    return new PickglassBreach(
        step.contract,
        step.line,
        "a message",
        "a loop of the diagram goes round and round without one");
  }

  static PickglassBreach tooDeep(PickglassStep ref) {
    String expected = "at most " + PickglassMonitor.MAX_DEPTH + " references within one another";
    return new PickglassBreach(ref.contract, ref.line, expected, "`" + ref.text + "` went deeper");
  }

  private static String list(
      List<PickglassStep> expected, PickglassStep blamed, PickglassMonitor monitor) {
    if (expected.isEmpty()) {
      PickglassActivation root = monitor.root();
      return root == null ? "no more messages" : "the end of " + spell(root.step, root.call);
    }
    StringJoiner list = new StringJoiner(" or ");
    for (PickglassStep step : new LinkedHashSet<>(expected)) {
      list.add("`" + step.text + "`" + (step == blamed ? "" : " (" + place(step, blamed) + ")"));
    }
    return list.toString();
  }

  private static String place(PickglassStep step, PickglassStep blamed) {
    return "line "
        + step.line
        + (step.contract == blamed.contract ? "" : " of " + step.contract.name);
  }

  private static String spell(PickglassStep message, PickglassEvent call) {
    PickglassLibrary library = PickglassContracts.library;
    String callee =
        message.is(PickglassStep.CREATES)
            ? "new " + library.classes[call.signature]
            : message.contract.lifelines[message.subject].name
                + "."
                + library.methods[call.signature];
    StringJoiner arguments = new StringJoiner(", ", callee + "(", ")");
    for (Object argument : call.arguments) {
      arguments.add(show(argument));
    }
    return arguments.toString();
  }
}
