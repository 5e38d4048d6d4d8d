package java.lang;

import java.util.function.BiFunction;

/**
 * Follows one deployment of a contract through one scenario, on one thread.
 *
 * <p>After each message it runs on as far as it can without another event, so guards and blocks see
 * the state at that message. Where it waits, {@link PickglassLookahead} says whether an event can
 * come next, and which way leads to it. It keeps a scene for each {@code ref} and an activation for
 * each call that is running, and of the past only the last messages.
 */
final class PickglassMonitor implements BiFunction<Integer, Object, Object> {
  static final int TRACE_LENGTH = 32;
  static final int MAX_DEPTH = 1000;

  /** Between two events. */
  private static final int MAX_STEPS = 1_000_000;

  final PickglassContract contract;
  final PickglassOwner owner;

  /** The context that it was deployed in. */
  final String site;

  /** A class of the program's, by whose loader scripts are found. */
  private final Class<?> neighbour;

  private final PickglassLookahead lookahead = new PickglassLookahead(this);

  /** A ring of the last messages. */
  final PickglassStep[] trace = new PickglassStep[TRACE_LENGTH];

  long messages;

  /** Its number on its thread. */
  long serial;

  /** The call of the API that made it, or null. */
  StackWalker.StackFrame deployer;

  /** The place to give for a violation, if not the present one. */
  private StackTraceElement blamed;

  boolean isGlobal;
  boolean isOver;
  PickglassScene scene;

  /** The innermost call of the diagram that is running. */
  PickglassActivation top;

  /** A call in which nothing concerns it. */
  private PickglassEvent satOut;

  /** A bit for each policy that a block has disabled. */
  private long disabled;

  PickglassMonitor(PickglassContract contract, String site, Class<?> neighbour) {
    this.contract = contract;
    this.site = site;
    this.neighbour = neighbour;
    owner = PickglassOwners.current();
  }

  /** Throws a breach if the arguments do not fit. */
  void bind(Object[] arguments, int policy) {
    scene = new PickglassScene(contract, null, null);
    scene.tally = owner.tally(contract, policy, site);
    scene.script = contract.script == null ? null : contract.script.instance(neighbour, this);
    for (int at = 0; at < arguments.length; at++) {
      int position = at - contract.parameters;
      scene.give(position < 0 ? at : contract.positions[position], arguments[at], contract.line);
    }
  }

  void start() {
    try {
      settle();
    } catch (PickglassBreach breach) {
      violate(breach);
    }
  }

  void began(PickglassEvent call) {
    if (isOver || satOut != null || !contract.heeds[call.signature]) {
      return;
    }
    try {
      if (advance(call)) {
        return;
      }
      for (PickglassActivation running = top; running != null; running = running.below) {
        if (running.isReenteredBy(call)) {
          if (!running.delegatesTo(call)) {
            sitOut(call);
          }
          return;
        }
      }
      PickglassBlame.checkTurn(this, call);
    } catch (PickglassBreach breach) {
      violate(breach);
    }
  }

  void sitOut(PickglassEvent call) {
    if (satOut == null) {
      satOut = call;
      if (call.takenBy(this) == null) {
        new PickglassActivation(this, call, null, null, null);
      }
    }
  }

  /** Whether its outermost call hands its work on to this one. */
  boolean isDelegatedTo(PickglassEvent call) {
    PickglassActivation root = root();
    return root != null && root.delegatesTo(call);
  }

  /** The outermost call of the diagram that is running, or null. */
  PickglassActivation root() {
    PickglassActivation root = top;
    while (root != null && root.below != null) {
      root = root.below;
    }
    return root;
  }

  /** Binds the object of a creation, whose constructor is still running. */
  void created(PickglassActivation activation, Object made) {
    try {
      if (!isOver && activation.step != null) {
        activation.scene.give(activation.step.subject, made, activation.step.line);
      }
    } catch (PickglassBreach breach) {
      violate(breach);
    }
  }

  void ended(PickglassActivation activation) {
    PickglassEvent call = activation.call;
    satOut = satOut == call ? null : satOut;
    if (isOver || activation.step == null) {
      return;
    }
    try {
      if (activation.step.is(PickglassStep.CREATES) && !call.threw) {
        activation.scene.give(activation.step.subject, call.result, activation.step.line);
      }
      // Otherwise a later message has closed it.
      if (activation == top && !advance(call)) {
        throw PickglassBlame.endedEarly(this, activation);
      }
    } catch (PickglassBreach breach) {
      violate(breach);
    }
  }

  /** Ends the deployment. {@code cause} says how, for a violation. */
  void close(String cause) {
    try {
      if (!isOver && !advance(null)) {
        throw PickglassBlame.closedEarly(this, cause);
      }
    } catch (PickglassBreach breach) {
      violate(breach);
    }
    finish();
  }

  /** Only the framework's code is on the stack by then. */
  void closeWithTest() {
    blamed = deployer == null ? null : deployer.toStackTraceElement();
    close("the test ended");
  }

  void violate(PickglassBreach breach) {
    PickglassOwners.current().add(new PickglassFinding(breach, blamed, trace, messages));
    finish();
  }

  void finish() {
    if (!isOver) {
      isOver = true;
      PickglassContracts.LIVE.decrementAndGet();
      if (isGlobal) {
        PickglassLauncher.GLOBAL.remove(this);
      }
    }
    scene = null;
    top = null;
  }

  /** Whether the diagram shows nothing more of the innermost call. */
  boolean awaitsEnd() {
    int kind = scene.contract.steps[scene.at].kind;
    return kind == PickglassStep.CLOSE || kind == PickglassStep.RETURN;
  }

  PickglassLookahead lookahead() {
    return lookahead;
  }

  /** Takes the start or end of a call, or null for the deployment's end, if it can come next. */
  private boolean advance(PickglassEvent event) {
    if (!lookahead.accepts(event)) {
      return false;
    }
    for (int left = MAX_STEPS; !isOver; left--) {
      PickglassStep step = scene.contract.steps[scene.at];
      boolean isTaken = false;
      if (left == 0) {
        throw PickglassBlame.endless(step);
      } else if (step.kind == PickglassStep.CHOICE || step.kind == PickglassStep.AGAIN) {
        scene.at = lookahead.enters(step, event) ? scene.at + 1 : step.otherwise;
      } else if (!lookahead.passes(step, scene, top, event)) {
        // A guard that could not be read ahead has closed the way.
        return false;
      } else if (step.kind == PickglassStep.CALL) {
        isTaken = true;
        take(step, event);
      } else {
        isTaken = top.call == event;
        end(step, event);
      }
      settle();
      if (isTaken) {
        return true;
      }
    }
    return true;
  }

  private void take(PickglassStep step, PickglassEvent call) {
    if (step.is(PickglassStep.DIRECT) && top != null && !PickglassStacks.isDirect(call, top)) {
      throw PickglassBlame.indirect(step, top);
    }
    PickglassTie tie = scene.ties[step.subject];
    if (tie.isFree && call.receiver != null) {
      tie.bind(call.receiver);
      scene.share(step.subject, step.line);
    }
    scene.takeValues(step, call.arguments);
    top = new PickglassActivation(this, call, step, scene, top);
    message(step);
    scene.at++;
  }

  private void end(PickglassStep step, PickglassEvent call) {
    if (step.kind == PickglassStep.RETURN) {
      scene.takeValues(step, new Object[] {call.result});
      message(step);
    }
    top = top.below;
    scene.at++;
  }

  /** Runs the steps that need no event. */
  private void settle() {
    for (int left = MAX_STEPS; !isOver; left--) {
      PickglassScene here = scene;
      PickglassStep step = here.contract.steps[here.at];
      if (left == 0) {
        throw PickglassBlame.endless(step);
      }
      int next = here.at + 1;
      switch (step.kind) {
        case PickglassStep.RUN -> here.run(step, step.piece, null);
        case PickglassStep.BIND ->
            here.give(step.subject, here.run(step, step.piece, null), step.line);
        case PickglassStep.UNBIND -> {
          here.ties[step.subject] = here.unbound(step.subject);
          here.share(step.subject, step.line);
        }
        case PickglassStep.REF -> refer(step);
        case PickglassStep.GUARD -> next = test(step, (Boolean) here.run(step, step.piece, null));
        case PickglassStep.LIMIT -> next = test(step, here.rounds[step.subject] < step.number);
        case PickglassStep.BEGIN -> here.rounds[step.subject] = 0;
        case PickglassStep.ROUND -> {
          here.rounds[step.subject] += here.rounds[step.subject] < Integer.MAX_VALUE ? 1 : 0;
          mark(step);
        }
        case PickglassStep.LEAVE -> {
          if (here.rounds[step.subject] == 0) {
            mark(step);
          }
        }
        case PickglassStep.OPERAND -> mark(step);
        case PickglassStep.JUMP -> next = step.number;
        case PickglassStep.END -> leave();
        default -> {
          if (step.kind != PickglassStep.AGAIN || here.rounds[step.subject] >= step.number) {
            return;
          }
        }
      }
      here.at = next;
    }
  }

  private int test(PickglassStep step, boolean holds) {
    scene.barred[step.test] = holds ? 0 : messages + 1;
    return holds ? step.at + 1 : step.otherwise;
  }

  private void refer(PickglassStep step) {
    PickglassScene caller = scene;
    if (caller.depth == MAX_DEPTH) {
      throw PickglassBlame.tooDeep(step);
    }
    Object[] arguments =
        step.piece < 0 ? new Object[0] : (Object[]) caller.run(step, step.piece, null);
    message(step);
    PickglassContract other = PickglassContracts.library.contracts[step.subject];
    scene = new PickglassScene(other, caller, step);
    scene.tally = caller.tally.referred(step);
    scene.script = other.script == null ? null : other.script.instance(neighbour, this);
    for (int at = 0; at < arguments.length; at++) {
      if (step.values[at] < 0) {
        scene.give(at, arguments[at], other.line);
      }
    }
    scene.receive();
  }

  private void leave() {
    if (scene.ref == null) {
      finish();
    } else {
      scene.handBack();
      scene = scene.caller;
    }
  }

  private void message(PickglassStep step) {
    if (step.kind != PickglassStep.REF) {
      trace[(int) (messages++ % TRACE_LENGTH)] = step;
    }
    scene.string = mark(step) ? scene.tally.extend(scene.string, step) : 0;
  }

  /** False if the step's policy is disabled. */
  private boolean mark(PickglassStep step) {
    scene.tally = scene.tally.current();
    boolean counts = (disabled >>> scene.tally.policyAt(step) & 1) == 0;
    scene.tally.steps[step.at] |= counts;
    return counts;
  }

  /** What a monitoring block asks for. */
  @Override
  public Object apply(Integer request, Object value) {
    if (request == PickglassScript.COVER) {
      Object[] pair = (Object[]) value;
      scene.tally = scene.tally.current();
      scene.tally.cover((String) pair[0], PickglassObjects.text(pair[1]));
    } else {
      long bit = 1L << PickglassContracts.policy((String) value);
      disabled = request == PickglassScript.ENABLE ? disabled & ~bit : disabled | bit;
    }
    return null;
  }
}
