package dev.pickglass.worker;

import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.aspectj.weaver.tools.PointcutExpression;
import org.aspectj.weaver.tools.PointcutParameter;
import org.aspectj.weaver.tools.PointcutParser;
import org.aspectj.weaver.tools.ShadowMatch;

/** Every method of the project's classes, inherited ones too, for the matcher that Spring uses. */
final class MethodTable implements Builder.Table {
  private final URLClassLoader loader;
  private final PointcutParser parser;
  private final Set<Method> methods = new LinkedHashSet<>();

  MethodTable(String classPath, List<String> names) throws IOException, ClassNotFoundException {
    loader = new URLClassLoader(Paths.urls(classPath));
    parser =
        PointcutParser
            .getPointcutParserSupportingAllPrimitivesAndUsingSpecifiedClassloaderForResolution(
                loader);
    for (String name : names) {
      add(Class.forName(name.replace('/', '.'), false, loader));
    }
  }

  private void add(Class<?> type) {
    List<Method> own = new ArrayList<>(List.of(type.getDeclaredMethods()));
    own.sort(Comparator.comparing(Method::toString));
    methods.addAll(own);
    Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
        .forEach(this::add);
  }

  @Override
  public List<String> owners() {
    return methods.stream()
        .map(method -> method.getDeclaringClass().getName().replace('.', '/'))
        .toList();
  }

  @Override
  public String match(String text, String aspect, boolean isQuoted, List<String> imports)
      throws ClassNotFoundException {
    Class<?> scope = Class.forName(aspect.replace('/', '.'), false, loader);
    PointcutExpression pointcut =
        parser.parsePointcutExpression(text, scope, new PointcutParameter[0]);
    StringBuilder answers = new StringBuilder();
    for (Method method : methods) {
      ShadowMatch answer = pointcut.matchesMethodExecution(method);
      answers.append(answer.neverMatches() ? '0' : answer.alwaysMatches() ? '1' : '?');
    }
    return answers.toString();
  }
}
