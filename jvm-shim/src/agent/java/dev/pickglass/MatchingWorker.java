package dev.pickglass;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URISyntaxException;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Has the project's Spring match its aspects against the beans that it declares, whether or not a
 * test made them. It makes none itself. The {@code workers} crate starts it and describes its
 * files.
 */
public final class MatchingWorker {
  private static final String AOP = "org.springframework.aop.";
  private static final String ANNOTATIONS = "org.springframework.core.annotation.";

  private final ClassLoader project;
  private final DataOutputStream answers;

  /** With their names. */
  private final Map<Class<?>, String> beans = new LinkedHashMap<>();

  private MatchingWorker(ClassLoader project, DataOutputStream answers) {
    this.project = project;
    this.answers = answers;
  }

  /** Takes the files that hold the class path and the classes' names, and the one to answer in. */
  public static void main(String[] files)
      throws IOException, ReflectiveOperationException, URISyntaxException {
    Attachment.defineRuntime(new File(files[2]).getParentFile());
    try (URLClassLoader project = new URLClassLoader(WorkerFiles.classPath(files[0]));
        DataOutputStream answers =
            new DataOutputStream(
                new BufferedOutputStream(Files.newOutputStream(Path.of(files[2]))))) {
      Thread.currentThread().setContextClassLoader(project);
      new MatchingWorker(project, answers).match(WorkerFiles.list(files[1]));
    }
  }

  private void match(String[] names) throws IOException, ReflectiveOperationException {
    Object factory = make(AOP + "aspectj.annotation.ReflectiveAspectJAdvisorFactory");
    Map<Class<?>, String> aspects = new LinkedHashMap<>();
    for (String name : names) {
      try {
        Class<?> type = load(name.replace('/', '.'));
        findBeans(type);
        if (isConcrete(type) && isAspect(factory, type)) {
          aspects.put(type, type.getName());
        }
      } catch (ReflectiveOperationException | RuntimeException | LinkageError failure) {
        fail(name, "", failure);
      }
    }
    for (Class<?> bean : beans.keySet()) {
      if (isAspect(factory, bean)) {
        aspects.put(bean, beans.get(bean));
        answer("bean", bean.getName());
      }
    }

    List<Object> advisors = new ArrayList<>();
    for (Class<?> aspect : aspects.keySet()) {
      List<Object> own = advisors(factory, aspect, aspects.get(aspect));
      if (beans.remove(aspect) != null) {
        advisors.addAll(own);
      }
    }
    load(ANNOTATIONS + "AnnotationAwareOrderComparator")
        .getMethod("sort", List.class)
        .invoke(null, advisors);
    for (Class<?> bean : beans.keySet()) {
      try {
        describe(bean, advisors);
      } catch (ReflectiveOperationException | RuntimeException | LinkageError failure) {
        fail(bean.getName(), "", failure);
      }
    }
  }

  private void findBeans(Class<?> type) throws ReflectiveOperationException {
    Annotation component = find(type, "org.springframework.stereotype.Component");
    if (component != null && isConcrete(type)) {
      String simple = type.getSimpleName();
      boolean isAcronym = simple.length() > 1 && Character.isUpperCase(simple.charAt(1));
      String name = (String) call(component, "value");
      String usual =
          isAcronym ? simple : Character.toLowerCase(simple.charAt(0)) + simple.substring(1);
      beans.put(type, name.isEmpty() ? usual : name);
    }
    for (Method method : type.getDeclaredMethods()) {
      Annotation bean = find(method, "org.springframework.context.annotation.Bean");
      Class<?> made = method.getReturnType();
      // Of an abstract type, only a running context knows the class that has the methods.
      if (bean != null && isConcrete(made)) {
        String[] names = (String[]) call(bean, "name");
        beans.put(made, names.length == 0 ? method.getName() : names[0]);
      }
    }
  }

  /** Those whose pointcuts Spring can resolve. */
  private List<Object> advisors(Object factory, Class<?> aspect, String name) throws IOException {
    List<Object> resolved = new ArrayList<>();
    try {
      Object instances =
          load(AOP + "aspectj.annotation.SimpleMetadataAwareAspectInstanceFactory")
              .getConstructor(Class.class, String.class)
              .newInstance(aspect, name);
      for (Object advisor : (List<?>) call(factory, "getAdvisors", instances)) {
        Object advice = call(advisor, "getAdvice");
        if (load(AOP + "aspectj.AbstractAspectJAdvice").isInstance(advice)) {
          try {
            call(call(advice, "getPointcut"), "getPointcutExpression");
            resolved.add(advisor);
          } catch (InvocationTargetException failure) {
            Method method = (Method) call(advice, "getAspectJAdviceMethod");
            fail(aspect.getName(), method.getName(), failure);
          }
        }
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError failure) {
      fail(aspect.getName(), "", failure);
    }
    return resolved;
  }

  private void describe(Class<?> bean, List<Object> advisors)
      throws IOException, ReflectiveOperationException {
    Method naming =
        load(AOP + "framework.autoproxy.ProxyCreationContext")
            .getDeclaredMethod("setCurrentProxiedBeanName", String.class);
    naming.setAccessible(true);
    naming.invoke(null, beans.get(bean));
    Object eligible =
        load(AOP + "support.AopUtils")
            .getMethod("findAdvisorsThatCanApply", List.class, Class.class)
            .invoke(null, advisors, bean);
    Object advised = make(AOP + "framework.ProxyFactory");
    call(advised, "setTargetClass", bean);
    call(advised, "addAdvisors", eligible);
    for (String[] chain : PickglassChains.of(advised, true)) {
      answer("chain", chain);
    }
  }

  private static boolean isConcrete(Class<?> type) {
    return !Modifier.isAbstract(type.getModifiers());
  }

  private static boolean isAspect(Object factory, Class<?> type)
      throws ReflectiveOperationException {
    return (Boolean) call(factory, "isAspect", type);
  }

  /** Null if it is absent, or the project has no such annotation at all. */
  private Annotation find(AnnotatedElement element, String name)
      throws ReflectiveOperationException {
    if (project.getResource(name.replace('.', '/') + ".class") == null) {
      return null;
    }
    return (Annotation)
        load(ANNOTATIONS + "AnnotatedElementUtils")
            .getMethod("findMergedAnnotation", AnnotatedElement.class, Class.class)
            .invoke(null, element, load(name));
  }

  private Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName(name, false, project);
  }

  private Object make(String name) throws ReflectiveOperationException {
    return load(name).getConstructor().newInstance();
  }

  /** Calls the public method of this name that takes no argument, or this one. */
  private static Object call(Object target, String name, Object... argument)
      throws ReflectiveOperationException {
    for (Method method : target.getClass().getMethods()) {
      if (method.getName().equals(name)
          && method.getParameterCount() == argument.length
          && (argument.length == 0 || method.getParameterTypes()[0].isInstance(argument[0]))) {
        method.setAccessible(true);
        return method.invoke(target, argument);
      }
    }
    throw new NoSuchMethodException(target.getClass().getName() + "." + name);
  }

  private void fail(String className, String method, Throwable failure) throws IOException {
    Throwable cause = failure instanceof InvocationTargetException ? failure.getCause() : failure;
    boolean isPlain = cause instanceof IllegalArgumentException && cause.getMessage() != null;
    answer("failure", className, method, isPlain ? cause.getMessage() : cause.toString());
  }

  private void answer(String kind, String... parts) throws IOException {
    answers.write((kind + "\0" + String.join("\0", parts) + "\1").getBytes(StandardCharsets.UTF_8));
  }
}
