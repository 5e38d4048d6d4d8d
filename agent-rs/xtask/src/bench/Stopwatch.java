import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;

/** Stands before and after another agent, and times its start and its work on Apache's classes. */
public final class Stopwatch implements ClassFileTransformer {
  private static long starting;
  private static long rewriting;
  private static int originalLength;
  private static int rewritten;

  private final boolean isLast;

  private Stopwatch(boolean isLast) {
    this.isLast = isLast;
  }

  /** Transformers that can retransform run after all others. */
  public static void premain(String place, Instrumentation instrumentation) {
    boolean isLast = place.equals("last");
    instrumentation.addTransformer(new Stopwatch(isLast), isLast);
    starting += isLast ? System.nanoTime() : -System.nanoTime();
  }

  /** Loads the named classes, and prints how many grew, and the two times in seconds. */
  public static void main(String[] names) throws ClassNotFoundException {
    for (String name : names) {
      Class.forName(name, false, Stopwatch.class.getClassLoader());
    }
    System.out.println(rewritten + " " + rewriting / 1e9 + " " + starting / 1e9);
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
    if (name != null && name.startsWith("org/apache/")) {
      if (isLast) {
        rewriting += System.nanoTime();
        rewritten += bytes.length > originalLength ? 1 : 0;
      } else {
        originalLength = bytes.length;
        rewriting -= System.nanoTime();
      }
    }
    return null;
  }
}
