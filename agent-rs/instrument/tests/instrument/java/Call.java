import java.lang.reflect.InvocationTargetException;

/** Calls {@code Subject.run} with each argument, and prints the outcome and the probes that ran. */
public final class Call {
  private Call() {}

  public static void main(String[] arguments) throws ReflectiveOperationException {
    for (String argument : arguments) {
      Object outcome;
      try {
        outcome =
            Class.forName("Subject")
                .getMethod("run", int.class)
                .invoke(null, Integer.valueOf(argument));
      } catch (InvocationTargetException | ExceptionInInitializerError e) {
        int line = e.getCause().getStackTrace()[0].getLineNumber();
        outcome = e.getCause().getClass().getSimpleName() + (line < 0 ? "" : ":" + line);
      }
      System.out.println(outcome + " " + Trace.SEEN);
      Trace.SEEN.clear();
    }
  }
}
