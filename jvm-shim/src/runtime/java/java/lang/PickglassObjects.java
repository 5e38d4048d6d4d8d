package java.lang;

import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;

/** What monitors ask about the program's objects. */
final class PickglassObjects {
  /** Is among the names of a class whose objects hand their calls on. */
  private static final String PROXY = "<proxy>";

  private static final String ADVISED = "org.springframework.aop.framework.Advised";
  private static final String[] GENERATED = {
    "$$", "$MockitoMock$", "$ByteBuddy$", "$HibernateProxy"
  };
  private static final int LONGEST_TEXT = 200;

  /** Types go by their names, so that none has to be loaded, and any loader's will do. */
  private static final ClassValue<Set<String>> NAMES =
      new ClassValue<>() {
        @Override
        protected Set<String> computeValue(Class<?> type) {
          Set<String> names = new HashSet<>();
          names.add(type.getName());
          for (Class<?> above : type.getInterfaces()) {
            names.addAll(get(above));
          }
          if (type.getSuperclass() != null) {
            names.addAll(get(type.getSuperclass()));
          }
          for (String mark : GENERATED) {
            if ((!type.isHidden() && type.getName().contains(mark)) || Proxy.isProxyClass(type)) {
              names.add(PROXY);
            }
          }
          return names;
        }
      };

  private PickglassObjects() {}

  static boolean isA(Object object, String type) {
    return object != null && NAMES.get(object.getClass()).contains(type);
  }

  static boolean isProxy(Object object) {
    return isA(object, PROXY);
  }

  /** The bean behind a proxy of Spring's, whose own fields are empty. Otherwise the object. */
  static Object behind(Object object) {
    if (!isProxy(object) || !isA(object, ADVISED)) {
      return object;
    }
    try {
      Object source = PickglassHooks.get(object, "getTargetSource");
      Object target =
          PickglassHooks.is(source, "isStatic") ? PickglassHooks.get(source, "getTarget") : null;
      return target == null || target == object ? object : behind(target);
    } catch (ReflectiveOperationException | RuntimeException failure) {
      PickglassRuntime.failed("find the bean behind a proxy", failure);
      return object;
    }
  }

  /** By {@code equals}, but the JDK's numbers by their values. */
  static boolean areEqual(Object expected, Object actual) {
    if (Objects.equals(expected, actual)) {
      return true;
    }
    BigDecimal one = exactly(expected);
    BigDecimal other = one == null ? null : exactly(actual);
    if (other != null && one.compareTo(other) == 0) {
      return true;
    }
    // A float that was passed as a double, or two that are not finite.
    return isFloating(expected)
        && isFloating(actual)
        && Double.compare(((Number) expected).doubleValue(), ((Number) actual).doubleValue()) == 0;
  }

  private static boolean isFloating(Object value) {
    return value instanceof Double || value instanceof Float;
  }

  /** A float is taken as it is written, so that 0.1 equals 0.1f. */
  private static BigDecimal exactly(Object value) {
    if (value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte) {
      return BigDecimal.valueOf(((Number) value).longValue());
    }
    if (value instanceof Character character) {
      return BigDecimal.valueOf(character);
    }
    boolean isFinite = isFloating(value) && Double.isFinite(((Number) value).doubleValue());
    if (isFinite || value instanceof BigInteger) {
      return new BigDecimal(value.toString());
    }
    return value instanceof BigDecimal decimal ? decimal : null;
  }

  /** As {@code toString} gives it, and no longer than a line or two. */
  static String text(Object value) {
    if (value instanceof Integer) {
      return value.toString();
    }
    String text;
    try {
      text = Arrays.deepToString(new Object[] {value});
      text = text.substring(1, text.length() - 1);
    } catch (RuntimeException | StackOverflowError failure) {
      text = "a " + value.getClass().getName();
    }
    return text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "..." : text;
  }

  static String show(Object value) {
    return value instanceof String ? '"' + text(value) + '"' : text(value);
  }
}
