import java.util.ArrayList;
import java.util.List;

/** What the tests' probes call. */
public final class Trace {
  static final List<Object> SEEN = new ArrayList<>();

  private Trace() {}

  public static void number(int value) {
    SEEN.add(value);
  }

  public static void object(Object value) {
    SEEN.add(value);
  }

  public static void ignore(int value) {}
}
