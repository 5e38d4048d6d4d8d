package java.lang;

import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One element of the list that a Spring proxy runs for a call, as far as the report needs it. */
final class PickglassLink {
  static final String AROUND = "around";
  static final String AFTER_RETURNING = "after-returning";

  private static final String SPRING = "org.springframework.";
  private static final String DYNAMIC = SPRING + "aop.framework.InterceptorAndDynamicMethodMatcher";
  private static final String ADAPTERS = SPRING + "aop.framework.adapter.";
  private static final String LAZY_ADVISOR =
      SPRING + "aop.support.AbstractBeanFactoryPointcutAdvisor";
  private static final String ASPECTS = SPRING + "aop.aspectj.";

  /** Of Spring's own interceptors, the ones that users ask for by an annotation. */
  private static final List<String> ANNOTATED =
      List.of(
          SPRING + "transaction.interceptor.TransactionInterceptor",
          SPRING + "cache.interceptor.CacheInterceptor",
          SPRING + "aop.interceptor.AsyncExecutionInterceptor",
          SPRING + "resilience.retry.AbstractRetryInterceptor",
          SPRING + "retry.annotation.AnnotationAwareRetryOperationsInterceptor");

  private static final PickglassIdentities<PickglassLink> KNOWN = new PickglassIdentities<>();

  /** The aspect, or the interceptor's class. Null if the link is not reported. */
  final Class<?> owner;

  /** Null for an interceptor. */
  final Method method;

  final String kind;

  /** By the target's class and the method that was called. */
  final Map<List<Object>, Integer> rows = new ConcurrentHashMap<>();

  private final boolean isDynamic;

  private PickglassLink(Object element) throws ReflectiveOperationException {
    Object advice = advice(element);
    isDynamic = element.getClass().getName().equals(DYNAMIC);
    kind = kind(advice.getClass());
    if (ancestor(advice.getClass(), List.of(ASPECTS + "AbstractAspectJAdvice")) == null) {
      method = null;
      owner = interceptor(advice.getClass());
    } else {
      method = (Method) PickglassHooks.get(advice, "getAspectJAdviceMethod");
      Object factory = PickglassHooks.get(advice, "getAspectInstanceFactory");
      // An aspect that is declared in XML has no metadata.
      owner =
          PickglassHooks.has(factory, "getAspectMetadata")
              ? (Class<?>)
                  PickglassHooks.get(
                      PickglassHooks.get(factory, "getAspectMetadata"), "getAspectClass")
              : method.getDeclaringClass();
    }
  }

  static PickglassLink of(Object element) throws ReflectiveOperationException {
    PickglassLink link = KNOWN.get(element);
    if (link == null) {
      link = new PickglassLink(element);
      KNOWN.put(element, link);
    }
    return link;
  }

  /** The advice inside Spring's wrappers. */
  static Object advice(Object element) throws ReflectiveOperationException {
    boolean isDynamic = element.getClass().getName().equals(DYNAMIC);
    Object interceptor = isDynamic ? field(element, "interceptor") : element;
    String name = interceptor.getClass().getName();
    return name.startsWith(ADAPTERS)
        ? field(interceptor, name.endsWith("ThrowsAdviceInterceptor") ? "throwsAdvice" : "advice")
        : interceptor;
  }

  /** Whether an advisor has yet to fetch its advice from a bean factory. */
  static boolean isUnmade(Object advisor) throws ReflectiveOperationException {
    Class<?> lazy = ancestor(advisor.getClass(), List.of(LAZY_ADVISOR));
    return lazy != null && field(lazy, advisor, "advice") == null;
  }

  /** Whether a pointcut of this aspect has a method's name in it. */
  boolean names(Method advised) {
    for (Class<?> type = owner; method != null && type != null; type = type.getSuperclass()) {
      for (Method each : type.getDeclaredMethods()) {
        if (Arrays.toString(each.getAnnotations()).contains(advised.getName() + "(")) {
          return true;
        }
      }
    }
    return false;
  }

  static List<String> describe(Method method) {
    MethodType type = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
    return List.of(
        method.getDeclaringClass().getName(), method.getName(), type.toMethodDescriptorString());
  }

  /** Adds the six strings that the core reads. */
  void describe(List<String> parts) {
    parts.add(owner.getName());
    parts.addAll(method == null ? List.of("", "", "") : describe(method));
    parts.add(kind);
    parts.add(String.valueOf(isDynamic));
  }

  /** Null for the ones that Spring adds for its own needs. */
  private static Class<?> interceptor(Class<?> type) {
    if (type.getName().startsWith(SPRING)) {
      return ancestor(type, ANNOTATED);
    }
    // A lambda's class has another name in each run.
    return type.isHidden() ? type.getNestHost() : type;
  }

  private static String kind(Class<?> type) {
    for (Class<?> each = type; each != null; each = each.getSuperclass()) {
      for (Class<?> marker : each.getInterfaces()) {
        switch (marker.getSimpleName()) {
          case "MethodBeforeAdvice":
            return "before";
          case "AfterReturningAdvice":
            return AFTER_RETURNING;
          case "ThrowsAdvice":
            return "after-throwing";
          case "AfterAdvice":
            return each.getName().endsWith("ThrowingAdvice") ? "after-throwing" : "after";
          default:
            break;
        }
      }
    }
    return AROUND;
  }

  private static Class<?> ancestor(Class<?> type, List<String> names) {
    Class<?> each = type;
    while (each != null && !names.contains(each.getName())) {
      each = each.getSuperclass();
    }
    return each;
  }

  private static Object field(Object target, String name) throws ReflectiveOperationException {
    return field(target.getClass(), target, name);
  }

  private static Object field(Class<?> type, Object target, String name)
      throws ReflectiveOperationException {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field.get(target);
  }
}
