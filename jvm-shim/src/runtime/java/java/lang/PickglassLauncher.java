package java.lang;

import java.lang.StackWalker.StackFrame;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;

/** The monitors that one run of a launch block has deployed, or the one that the API has. */
final class PickglassLauncher implements BiFunction<Integer, Object, Object>, Runnable {
  /** Those of {@code ::deploy} that are not over. */
  static final Set<PickglassMonitor> GLOBAL = ConcurrentHashMap.newKeySet();

  private final PickglassLaunch.Deployment[] deployments;
  private final Class<?> neighbour;
  private final List<PickglassMonitor> monitors = new ArrayList<>(1);
  boolean isDestroyed;

  PickglassLauncher(PickglassLaunch.Deployment[] deployments, Class<?> neighbour) {
    this.deployments = deployments;
    this.neighbour = neighbour;
  }

  /** The policy and the context may be null. */
  static PickglassLauncher deploy(String name, String policy, String context, Object[] arguments) {
    PickglassContract contract = PickglassContracts.library.byName.get(name);
    if (contract == null) {
      throw new IllegalArgumentException(PickglassContracts.core.unknown(name, false));
    }
    String title = name + " (" + contract.file + ":" + contract.line + ")";
    int most = contract.parameters + contract.positions.length;
    if (arguments.length < contract.parameters || arguments.length > most) {
      throw new IllegalArgumentException(
          title
              + " takes from "
              + contract.parameters
              + " to "
              + most
              + " arguments, its parameters and then its participants, and is given "
              + arguments.length);
    }
    int number = policy == null ? 0 : PickglassContracts.policy(policy);
    StackFrame caller = PickglassStacks.caller();
    String site = context != null ? context : caller.getClassName() + "." + caller.getMethodName();
    PickglassLauncher launcher = new PickglassLauncher(null, caller.getDeclaringClass());
    PickglassTrack track = PickglassTrack.current();
    boolean wasBusy = track.isBusy;
    track.isBusy = true;
    try {
      PickglassMonitor monitor =
          track.deploy(contract, arguments, number, site, launcher.neighbour);
      monitor.deployer = caller;
      monitor.owner.adopt(monitor);
      launcher.monitors.add(monitor);
    } catch (PickglassBreach misfit) {
      throw new IllegalArgumentException(
          title + " needs " + misfit.expected + ", but " + misfit.happened);
    } catch (RuntimeException | LinkageError failure) {
      PickglassRuntime.failed("deploy " + name, failure);
    } finally {
      track.isBusy = wasBusy;
    }
    return launcher;
  }

  /** A {@code deploy} statement, with its number and its arguments. */
  @Override
  public Object apply(Integer request, Object value) {
    Object[] parts = (Object[]) value;
    PickglassLaunch.Deployment deployment = deployments[(Integer) parts[0]];
    PickglassMonitor monitor =
        PickglassTrack.current()
            .deploy(
                deployment.contract,
                (Object[]) parts[1],
                deployment.policy,
                deployment.context,
                neighbour);
    monitor.isGlobal = deployment.isGlobal;
    if (!deployment.isGlobal) {
      monitors.add(monitor);
    } else if (!monitor.isOver) {
      GLOBAL.add(monitor);
    }
    return null;
  }

  /** Nothing ends a {@code ::deploy} but its scenario, so a missing message is no violation. */
  static void tellUnfinished() {
    for (PickglassMonitor monitor : GLOBAL) {
      if (!monitor.lookahead().accepts(null)) {
        PickglassRuntime.core.warn(
            "the JVM exits while a `::deploy` of "
                + monitor.contract.name
                + " still waits for a message, so that scenario has no verdict");
      }
    }
  }

  @Override
  public void run() {
    destroy("the deployment was closed", null);
  }

  void destroy(String cause, Object exception) {
    if (isDestroyed) {
      return;
    }
    isDestroyed = true;
    PickglassTrack track = PickglassTrack.current();
    boolean wasBusy = track.isBusy;
    track.isBusy = true;
    try {
      for (PickglassMonitor monitor : monitors) {
        if (!monitor.isOver) {
          monitor.close(
              exception == null ? cause : cause + " with " + PickglassObjects.show(exception));
        }
      }
    } catch (Throwable failure) {
      track.abandon(failure);
    } finally {
      monitors.clear();
      track.isBusy = wasBusy;
    }
  }
}
