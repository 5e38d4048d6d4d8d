package dev.pickglass.maven;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.execution.ExecutionListener;
import org.apache.maven.execution.MavenExecutionRequest;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.MavenProject;

/**
 * Hands each module's events to that module's listener, after Maven's own has had them.
 *
 * <p>It wraps the request's listener because that, unlike an extension's components, is in reach of
 * a goal that is only named on the command line.
 */
final class BuildEvents implements InvocationHandler {
  private static final String KEY = BuildEvents.class.getName();

  private final ExecutionListener wrapped;
  private final Runnable atEnd;

  private BuildEvents(ExecutionListener wrapped, Runnable atEnd) {
    this.wrapped = wrapped;
    this.atEnd = atEnd;
  }

  /** Takes effect in a build for which {@link #atEnd} has been called. */
  static void subscribe(MavenProject project, ExecutionListener listener) {
    project.setContextValue(KEY, listener);
  }

  /** The first action that a build is given runs after its last module, before Maven sums up. */
  static void atEnd(MavenSession session, Runnable action) {
    MavenExecutionRequest request = session.getRequest();
    // Modules that are built in parallel share the request.
    synchronized (request) {
      if (request.getData().putIfAbsent(KEY, true) == null) {
        request.setExecutionListener(
            (ExecutionListener)
                Proxy.newProxyInstance(
                    ExecutionListener.class.getClassLoader(),
                    new Class<?>[] {ExecutionListener.class},
                    new BuildEvents(request.getExecutionListener(), action)));
      }
    }
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    try {
      if (method.getDeclaringClass() == Object.class) {
        return method.invoke(this, arguments);
      }
      if (method.getName().equals("sessionEnded")) {
        atEnd.run();
      }
      if (wrapped != null) {
        method.invoke(wrapped, arguments);
      }
      MavenProject project = ((ExecutionEvent) arguments[0]).getProject();
      if (project != null && project.getContextValue(KEY) instanceof ExecutionListener listener) {
        method.invoke(listener, arguments);
      }
      return null;
    } catch (InvocationTargetException wrapper) {
      throw wrapper.getCause();
    }
  }
}
