package bank;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.aop.Advisor;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.aspectj.AbstractAspectJAdvice;
import org.springframework.aop.aspectj.AspectJPrecedenceInformation;
import org.springframework.aop.framework.Advised;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.retry.annotation.Retryable;

/** Prints the advisors on the beans of a running context, asking each one's own pointcut. */
class Advisors {
  private static final Map<String, String> INTERCEPTORS =
      Map.of(
          "TransactionInterceptor", "@Transactional",
          "CacheInterceptor", "@Cacheable",
          "AnnotationAsyncExecutionInterceptor", "@Async",
          "AnnotationAwareRetryOperationsInterceptor", "@Retryable");

  public static void main(String[] none) {
    try (ConfigurableApplicationContext context = Bank.open()) {
      for (Object bean : context.getBeansOfType(Object.class).values()) {
        if (bean instanceof Advised proxy) {
          for (Method method : proxy.getTargetClass().getDeclaredMethods()) {
            if (java.lang.reflect.Modifier.isPublic(method.getModifiers())) {
              print(proxy, method);
            }
          }
        }
      }
    }
  }

  private static void print(Advised proxy, Method method) {
    List<String> running = new ArrayList<>();
    List<String> leaving = new ArrayList<>();
    for (Advisor advisor : proxy.getAdvisors()) {
      if (!(advisor instanceof PointcutAdvisor chooser)
          || !chooser.getPointcut().getMethodMatcher().matches(method, proxy.getTargetClass())) {
        continue;
      }
      // Spring Retry's pointcut takes every method of the bean, and passes on those it does not
      // want.
      String interceptor = INTERCEPTORS.get(advisor.getAdvice().getClass().getSimpleName());
      if (advisor.getAdvice() instanceof AbstractAspectJAdvice advice) {
        String name = name(advice.getAspectJAdviceMethod());
        if (((AspectJPrecedenceInformation) advice).isAfterAdvice()) {
          leaving.add(0, name);
        } else {
          running.add(name);
        }
      } else if (interceptor != null
          && (!interceptor.equals("@Retryable") || method.isAnnotationPresent(Retryable.class))) {
        running.add(interceptor);
      }
    }
    running.addAll(leaving);
    for (int index = 0; index < running.size(); index++) {
      System.out.println("advisor " + name(method) + " " + (index + 1) + " " + running.get(index));
    }
  }

  private static String name(Method method) {
    return method.getDeclaringClass().getSimpleName() + "." + method.getName();
  }
}
