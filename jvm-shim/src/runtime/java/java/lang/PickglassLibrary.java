package java.lang;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The project's contracts, read from the bytes that the core's {@code encode.rs} describes. */
final class PickglassLibrary {
  /** Keeps as many of the last messages as the longest strings have. */
  final long stringMask;

  /** By signature. A class is empty for an instance method. */
  final String[] classes;

  final String[] methods;
  final List<String> policies = new ArrayList<>();
  final PickglassScript[] scripts;
  final PickglassContract[] contracts;
  final Map<String, PickglassContract> byName = new HashMap<>();
  final PickglassLaunch[] launches;

  /** By signature, the contracts that such a call may deploy. Null where there are none. */
  final PickglassContract[][] triggered;

  PickglassLibrary(ByteBuffer in) {
    stringMask = (1L << in.getInt() * PickglassTally.STEP_BITS) - 1;
    classes = new String[in.getInt()];
    methods = new String[classes.length];
    for (int at = 0; at < methods.length; at++) {
      classes[at] = text(in);
      methods[at] = text(in);
    }
    for (int left = in.getInt(); left > 0; left--) {
      policies.add(text(in));
    }
    scripts = new PickglassScript[in.getInt()];
    for (int at = 0; at < scripts.length; at++) {
      scripts[at] = new PickglassScript(in);
    }
    contracts = new PickglassContract[in.getInt()];
    for (int at = 0; at < contracts.length; at++) {
      contracts[at] = new PickglassContract(at, in, scripts, methods.length);
      byName.put(contracts[at].name, contracts[at]);
    }
    launches = new PickglassLaunch[in.getInt()];
    for (int at = 0; at < launches.length; at++) {
      launches[at] = new PickglassLaunch(in, scripts, contracts);
    }
    triggered = new PickglassContract[methods.length][];
    for (PickglassContract contract : contracts) {
      contract.link(contracts);
      for (int signature : contract.isAlways ? contract.first().signatures : new int[0]) {
        PickglassContract[] known = triggered[signature];
        known = known == null ? new PickglassContract[1] : Arrays.copyOf(known, known.length + 1);
        known[known.length - 1] = contract;
        triggered[signature] = known;
      }
    }
  }

  static byte[] bytes(ByteBuffer in) {
    byte[] bytes = new byte[in.getInt()];
    in.get(bytes);
    return bytes;
  }

  static String text(ByteBuffer in) {
    return new String(bytes(in), StandardCharsets.UTF_8);
  }

  static boolean flag(ByteBuffer in) {
    return in.getInt() != 0;
  }

  static int[] numbers(ByteBuffer in) {
    int[] numbers = new int[in.getInt()];
    for (int at = 0; at < numbers.length; at++) {
      numbers[at] = in.getInt();
    }
    return numbers;
  }
}
