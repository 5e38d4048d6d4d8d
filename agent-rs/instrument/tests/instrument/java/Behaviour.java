import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/** Prints results, messages and stack traces, none of which probes may change. */
public class Behaviour extends Exception {
  private static final long serialVersionUID = 1L;
  private static final Object LOCK = new Object();

  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.TYPE_USE)
  @interface Marked {}

  Behaviour next;
  int[][] cells;
  long total;

  Behaviour(int n) {
    super(n > 1 ? "many" : n > 0 ? "one" : null, n == 2 ? new Error(n < 0 ? "-" : "+") : null);
  }

  public static void main(String[] arguments) {
    List<IntFunction<Object>> cases =
        List.of(
            Behaviour::nulls,
            Behaviour::switches,
            Behaviour::cleanup,
            Behaviour::types,
            Behaviour::annotated,
            Behaviour::locked,
            Behaviour::new);
    for (IntFunction<Object> each : cases) {
      for (int n = 0; n < 7; n++) {
        try {
          System.out.println(each.apply(n));
        } catch (RuntimeException e) {
          System.out.println(e + " " + Arrays.toString(e.getStackTrace()));
        }
      }
    }
  }

  static Object nulls(int n) {
    Behaviour first = new Behaviour(n);
    Behaviour second = n == 4 ? null : first;
    String[] words = {null};
    if (n == 0) {
      return first.next.total;
    } else if (n == 1) {
      first.next.total = 1;
    } else if (n == 2) {
      first.cells[0][1]++;
    } else if (n == 3) {
      return words[n - 3].length();
    }
    second.total += n;
    return (n == 5 ? first.next : second).getMessage();
  }

  static Object switches(int n) {
    int sum = 0;
    while (n-- > 0) {
      switch (n) {
        case 0, 1 -> sum += 1;
        case 2 -> sum += 10;
        case 3 -> sum += 1000;
        default -> {}
      }
      sum +=
          switch (n * 100) {
            case 100 -> 7;
            case 400, 500 -> 60 / (n - 5);
            default -> 0;
          };
    }
    return sum;
  }

  static Object cleanup(int n) {
    StringBuilder log = new StringBuilder();
    do {
      try {
        if (n == 1) {
          continue;
        }
        log.append(12 / (n % 3));
        if (n == 5) {
          throw new IllegalStateException(log.toString());
        }
      } catch (ArithmeticException e) {
        log.append('!');
      } finally {
        log.append('.');
      }
    } while (--n > 0);
    return log;
  }

  /** Has a value of every origin in the locals or on the stack at some conditional. */
  static Object types(int n) {
    long wide = 5_000_000_000L + n;
    double real = wide / 2.5;
    float single = (float) real - 1.5f;
    String[][] grid = new String[2][2];
    String[] row = grid[1];
    int[][] rows = new int[1][];
    byte[] bytes = new byte[2];
    Class<?> type = String.class;
    Object nothing = null;
    long[] longs = {wide};
    String text = "n" + n;
    row[0] = "row";
    longs[0] += n > 2 ? wide++ : -wide;
    real = real * (single > n ? 2 : 3);
    bytes[1] = (byte) (nothing instanceof String ? 1 : n << 5);
    CharSequence made = new StringBuilder(text == row[0] ? "same" : text).append(n != 1 ? 'a' : 1);
    return List.of(
        longs[0], real, bytes[1], made.length(), type.getName(), rows.length, row[0].length());
  }

  static Object annotated(int n) {
    Object value = n > 0 ? "text" : n;
    try {
      @Marked String text = (@Marked String) value;
      return new @Marked StringBuilder(text);
    } catch (@Marked ClassCastException e) {
      return value instanceof @Marked Integer;
    }
  }

  static Object locked(int n) {
    synchronized (LOCK) {
      for (int i = 0; i < n; i++) {
        synchronized (Behaviour.class) {
          if (i == 4) {
            return 1 / (n - 5);
          } else if (i == n - 2) {
            break;
          }
        }
      }
    }
    return n;
  }
}
