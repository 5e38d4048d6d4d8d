package java.lang;

import java.nio.ByteBuffer;

/** One launch block, as the core has compiled it. */
final class PickglassLaunch {
  private final PickglassScript script;
  private final Deployment[] deployments;

  /** One {@code deploy} statement. */
  static final class Deployment {
    final PickglassContract contract;
    final boolean isGlobal;
    final int policy;
    final String context;

    Deployment(ByteBuffer in, PickglassContract[] contracts) {
      contract = contracts[in.getInt()];
      isGlobal = PickglassLibrary.flag(in);
      policy = in.getInt();
      context = PickglassLibrary.text(in);
    }
  }

  PickglassLaunch(ByteBuffer in, PickglassScript[] scripts, PickglassContract[] contracts) {
    script = scripts[in.getInt()];
    deployments = new Deployment[in.getInt()];
    for (int at = 0; at < deployments.length; at++) {
      deployments[at] = new Deployment(in, contracts);
    }
  }

  /** The event's arguments are the object whose code this is, then the variables. */
  PickglassLauncher run(PickglassEvent values) {
    PickglassTrack track = values.track;
    track.isBusy = true;
    try {
      Object self = values.receiver;
      Class<?> neighbour =
          self != null ? self.getClass() : PickglassStacks.caller().getDeclaringClass();
      PickglassLauncher launcher = new PickglassLauncher(deployments, neighbour);
      runScript(launcher, neighbour, values.arguments);
      return launcher;
    } catch (Throwable failure) {
      track.abandon(failure);
      return null;
    } finally {
      track.isBusy = false;
    }
  }

  private void runScript(PickglassLauncher launcher, Class<?> neighbour, Object[] values) {
    var instance = script.instance(neighbour, launcher);
    try {
      instance.apply(0, values);
    } catch (VirtualMachineError exhausted) {
      throw exhausted;
    } catch (Throwable thrown) {
      String name = deployments.length == 0 ? "@launch" : deployments[0].contract.name;
      PickglassBreach breach =
          thrown instanceof PickglassBreach own ? own : script.breach(name, 1, thrown);
      PickglassOwners.current().add(new PickglassFinding(breach, null, null, 0));
    }
  }
}
