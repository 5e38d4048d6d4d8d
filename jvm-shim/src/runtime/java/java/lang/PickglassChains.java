package java.lang;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Asks Spring which advice a proxy has for each method of its target. Not an API.
 *
 * <p>A chain is described by the bean's class; the method's class, name and descriptor; whether the
 * proxy exposes it; and then its links. Nothing here needs the core.
 */
public final class PickglassChains {
  private static final String RETRY = "org.springframework.retry.annotation.";

  private final Object advised;
  private final Class<?> target;
  private final Set<Method> seen = new HashSet<>();
  private final List<String[]> chains = new ArrayList<>();

  private PickglassChains(Object advised, Class<?> target) {
    this.advised = advised;
    this.target = target;
  }

  /** The chains of an {@code AdvisedSupport} whose proxy is a subclass, or else is the JDK's. */
  public static List<String[]> of(Object advised, boolean isSubclass)
      throws ReflectiveOperationException {
    Class<?> target = (Class<?>) PickglassHooks.get(advised, "getTargetClass");
    PickglassChains found = new PickglassChains(advised, target);
    for (Class<?> type : (Class<?>[]) PickglassHooks.get(advised, "getProxiedInterfaces")) {
      for (Method method : type.getMethods()) {
        found.add(method, !isSubclass || isOpen(specific(advised, method, target)));
      }
    }
    if (target != null && !Proxy.isProxyClass(target)) {
      List<Method> methods = new ArrayList<>(List.of(userClass(target).getMethods()));
      for (Class<?> type = userClass(target); type != null; type = type.getSuperclass()) {
        methods.addAll(List.of(type.getDeclaredMethods()));
      }
      for (Method method : methods) {
        found.add(method, isSubclass && isOpen(specific(advised, method, target)));
      }
    }
    return found.chains;
  }

  /**
   * The start of a chain's description. {@code spring} is any object of one of Spring's classes.
   */
  static List<String> head(Object spring, Method called, Class<?> target, boolean isExposed)
      throws ReflectiveOperationException {
    List<String> parts = new ArrayList<>();
    parts.add((target == null ? called.getDeclaringClass() : userClass(target)).getName());
    parts.addAll(PickglassLink.describe(specific(spring, called, target)));
    parts.add(String.valueOf(isExposed));
    return parts;
  }

  static Class<?> userClass(Class<?> type) {
    Class<?> user = type;
    while (isGenerated(user.getName()) && user.getSuperclass() != Object.class) {
      user = user.getSuperclass();
    }
    return user;
  }

  static boolean isGenerated(String className) {
    return className.contains("$$") || className.contains("$MockitoMock$");
  }

  /** The description of the chain that has these elements. Null if none of them is reported. */
  static String[] describe(
      Object spring, Method called, Class<?> target, boolean isExposed, List<?> elements)
      throws ReflectiveOperationException {
    Method method = specific(spring, called, target);
    // Every private helper is under a pointcut with wildcards, and nobody means it to be.
    boolean isHelper =
        Modifier.isPrivate(method.getModifiers()) && method.getAnnotations().length == 0;
    List<String> parts = head(spring, called, target, isExposed);
    int head = parts.size();
    for (Object element : elements) {
      PickglassLink link = PickglassLink.of(element);
      if (link.owner != null
          && (!isHelper || link.names(method))
          && (!link.owner.getName().startsWith(RETRY) || retries(spring, link, method))) {
        link.describe(parts);
      }
    }
    return parts.size() > head ? parts.toArray(new String[0]) : null;
  }

  private void add(Method called, boolean isExposed) throws ReflectiveOperationException {
    if (isAdvisable(called) && seen.add(specific(advised, called, target))) {
      String[] chain = describe(advised, called, target, isExposed, interceptors(called));
      if (chain != null) {
        chains.add(chain);
      }
    }
  }

  /** Not by the proxy's own method, which would fill its cache. */
  private List<?> interceptors(Method method) throws ReflectiveOperationException {
    Class<?> factory = load(advised, "org.springframework.aop.framework.AdvisorChainFactory");
    Class<?> configuration = load(advised, "org.springframework.aop.framework.Advised");
    return (List<?>)
        factory
            .getMethod(
                "getInterceptorsAndDynamicInterceptionAdvice",
                configuration,
                Method.class,
                Class.class)
            .invoke(PickglassHooks.get(advised, "getAdvisorChainFactory"), advised, method, target);
  }

  /** Spring Retry intercepts every method of a bean, and only then looks for its annotation. */
  private static boolean retries(Object spring, PickglassLink link, Method method)
      throws ReflectiveOperationException {
    Class<?> annotation = Class.forName(RETRY + "Retryable", false, link.owner.getClassLoader());
    Class<?> annotations = load(spring, "org.springframework.core.annotation.AnnotationUtils");
    Method onMethod = annotations.getMethod("findAnnotation", Method.class, Class.class);
    Method onClass = annotations.getMethod("findAnnotation", Class.class, Class.class);
    return onMethod.invoke(null, method, annotation) != null
        || onClass.invoke(null, method.getDeclaringClass(), annotation) != null;
  }

  /**
   * A proxy answers {@code equals}, {@code hashCode} and its own interfaces itself. The other
   * methods of {@code Object} are listed only once they are called.
   */
  private static boolean isAdvisable(Method method) {
    String owner = method.getDeclaringClass().getName();
    return !Modifier.isStatic(method.getModifiers())
        && !method.isSynthetic()
        && !owner.startsWith("org.springframework.aop.")
        && !owner.startsWith("org.springframework.cglib.")
        && method.getDeclaringClass() != Object.class
        && !(method.getName().equals("hashCode") && method.getParameterCount() == 0)
        && !(method.getName().equals("equals") && method.getParameterCount() == 1);
  }

  private static boolean isOpen(Method method) {
    return (method.getModifiers() & (Modifier.PRIVATE | Modifier.FINAL)) == 0;
  }

  /** The method that a call ends in. */
  private static Method specific(Object spring, Method method, Class<?> target)
      throws ReflectiveOperationException {
    if (target == null || Proxy.isProxyClass(target)) {
      return method;
    }
    return (Method)
        load(spring, "org.springframework.aop.support.AopUtils")
            .getMethod("getMostSpecificMethod", Method.class, Class.class)
            .invoke(null, method, userClass(target));
  }

  private static Class<?> load(Object spring, String name) throws ClassNotFoundException {
    return Class.forName(name, true, spring.getClass().getClassLoader());
  }
}
