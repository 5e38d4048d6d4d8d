package world;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The state that generated advice works on, and a method that does whatever its script says. Inputs
 * and observations have the names that a witness gives them.
 */
public abstract class World {
  public static int count;
  public int a;
  public int b;
  public boolean on;
  public final List<String> trace = new ArrayList<>();

  private final Map<String, String> seen = new TreeMap<>();
  private Function<String, String> script;
  private int runs;

  public abstract int work(int x, String s);

  /** Has the call of {@code work} in it. */
  public abstract int go(int x, String s);

  /** {@code front} is this, or a proxy for it. The script gives null for an input that it lacks. */
  public final Map<String, String> observe(World front, Function<String, String> script) {
    this.script = script;
    count = 0;
    assign("");
    PrintStream console = System.out;
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    System.setOut(new PrintStream(log, true));
    try {
      int x = number("args[0]", 0);
      String s = script.apply("args[1]") == null ? "s" : script.apply("args[1]").replace("\"", "");
      seen.put("the result", "" + (front == this ? go(x, s) : front.work(x, s)));
      seen.put("how it ends", "it returns");
    } catch (RuntimeException | Error thrown) {
      seen.put("what is thrown", thrown.getClass() + " " + thrown.getMessage());
      seen.put("how it ends", "it throws");
    } finally {
      System.setOut(console);
    }
    note("at the end");
    seen.put("what is logged", log.toString().lines().sorted().toList().toString());
    seen.put(
        "how often the method runs",
        runs < 3 ? List.of("never", "once", "twice").get(runs) : runs + " times");
    return seen;
  }

  protected final int perform(int x, String s) {
    runs++;
    String run = runs == 1 ? "the method" : "run " + runs + " of the method";
    String nth = runs == 1 ? "" : " of run " + runs;
    seen.put("`args[0]` as " + run + " gets it", "" + x);
    seen.put("`args[1]` as " + run + " gets it", '"' + s + '"');
    note("as " + run + " starts");
    assign(" after " + run);
    if ("true".equals(script.apply(run + " throws"))) {
      String kind = String.valueOf(script.apply("exception" + nth));
      if (kind.contains("Error") || kind.endsWith(".Throwable") || kind.endsWith(".Exception")) {
        throw new Error(run);
      }
      throw kind.contains("IllegalState")
          ? new IllegalStateException(run)
          : new RuntimeException(run);
    }
    return number("result" + nth, 0);
  }

  private void assign(String when) {
    a = number("target.a" + when, a);
    b = number("target.b" + when, b);
    count = number("World.count" + when, count);
    on =
        script.apply("target.on" + when) == null
            ? on
            : script.apply("target.on" + when).equals("true");
  }

  private void note(String when) {
    seen.put("`target.a` " + when, "" + a);
    seen.put("`target.b` " + when, "" + b);
    seen.put("`target.on` " + when, "" + on);
    seen.put("`World.count` " + when, "" + count);
    seen.put("`the contents of target.trace` " + when, trace.toString());
  }

  private int number(String name, int otherwise) {
    return script.apply(name) == null ? otherwise : Integer.parseInt(script.apply(name));
  }
}
