package dev.pickglass.plugin;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Probes make frames larger, so the tests get a stack that holds as many as it did without. */
public final class Stack {
  private static final int FACTOR = 4;
  private static final long LARGEST_KIB = 1 << 20;
  private static final Pattern SIZE =
      Pattern.compile("(-Xss|-XX:ThreadStackSize=)(\\d{1,10})([kKmMgG]?)");

  private Stack() {}

  /** Goes before the build's options, so that one which cannot be seen from here still wins. */
  public static String usual() {
    boolean isArm = System.getProperty("os.arch").equals("aarch64");
    return "-Xss" + FACTOR * (isArm ? 2 : 1) + "m";
  }

  /** Goes after the build's options, if they or the environment set a size. */
  public static Optional<String> inPlaceOf(List<String> options) {
    Stream<String> inherited =
        Stream.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS")
            .flatMap(name -> Stream.of(System.getenv().getOrDefault(name, "").split("\\s+")));
    return Stream.concat(inherited, options.stream())
        .map(SIZE::matcher)
        .filter(it -> it.matches())
        .reduce((earlier, later) -> later)
        .map(it -> "-Xss" + Math.min(FACTOR * kibibytes(it), LARGEST_KIB) + "k");
  }

  private static long kibibytes(MatchResult size) {
    long number =
        Long.parseLong(size.group(2))
            << switch (size.group(3).toLowerCase(Locale.ROOT)) {
              case "k" -> 10;
              case "m" -> 20;
              case "g" -> 30;
              default -> 0;
            };
    return size.group(1).equals("-Xss") ? number / 1024 : number;
  }
}
