import java.io.Serializable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.function.IntSupplier;

/** One of each thing that the reader has a helper for. */
@Sample.Hidden
@Sample.Shown(
    names = {"a", "b"},
    policy = RetentionPolicy.CLASS,
    nested = @Sample.Hidden)
public abstract class Sample extends Number implements Serializable, Runnable {
  @Retention(RetentionPolicy.RUNTIME)
  @interface Shown {
    String[] names() default {};

    RetentionPolicy policy() default RetentionPolicy.SOURCE;

    Hidden nested() default @Hidden;
  }

  @interface Hidden {}

  private static final long serialVersionUID = 1L;
  static final String ODD = "nul\0 𝒳 lone\ud800 last\udbff\udfff";

  @Hidden protected volatile int größe;

  @Shown
  @Deprecated
  IntSupplier supplier() {
    return () -> größe;
  }

  Object anonymous(long first, String[] second) {
    return new Object() {};
  }

  int guarded(int[] values) {
    try {
      return values[0];
    } catch (IndexOutOfBoundsException e) {
      return -1;
    }
  }
}
