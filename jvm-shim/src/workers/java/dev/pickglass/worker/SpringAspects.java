package dev.pickglass.worker;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.springframework.aop.Advisor;
import org.springframework.aop.aspectj.AbstractAspectJAdvice;
import org.springframework.aop.aspectj.annotation.ReflectiveAspectJAdvisorFactory;
import org.springframework.aop.aspectj.annotation.SimpleMetadataAwareAspectInstanceFactory;

/** Finds the aspects with which Spring would refuse to start, which no test has to be run for. */
final class SpringAspects {
  private SpringAspects() {}

  /** Returns what Spring has against these classes. */
  static List<String> check(String overlay, String project, List<String> names)
      throws IOException, ClassNotFoundException {
    List<String> errors = new ArrayList<>();
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    try (ProjectLoader loader = new ProjectLoader(overlay, project)) {
      thread.setContextClassLoader(loader);
      for (String name : names) {
        try {
          resolve(Class.forName(name.replace('/', '.'), false, loader));
        } catch (RuntimeException refusal) {
          errors.add(String.valueOf(refusal.getMessage()));
        }
      }
    } finally {
      thread.setContextClassLoader(usual);
    }
    return errors;
  }

  private static void resolve(Class<?> aspect) {
    var instances = new SimpleMetadataAwareAspectInstanceFactory(aspect, aspect.getName());
    for (Advisor advisor : new ReflectiveAspectJAdvisorFactory().getAdvisors(instances)) {
      if (advisor.getAdvice() instanceof AbstractAspectJAdvice advice) {
        // As a context asks. Newer versions pass over a pointcut that they cannot resolve.
        advice.getPointcut().getClassFilter().matches(Object.class);
      }
    }
  }
}
