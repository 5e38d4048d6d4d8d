package dev.pickglass.worker;

import java.beans.Introspector;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Has Spring let go of a class loader: closes the contexts that tests started, and empties its
 * caches.
 */
final class Leftovers {
  private static final String SPRING = "org.springframework.";

  /** Each has static caches that hold classes softly, and so until memory is short. */
  private static final List<String> CACHES =
      List.of(
          "util.ClassUtils",
          "util.ReflectionUtils",
          "beans.BeanUtils",
          "core.annotation.RepeatableContainers",
          "core.annotation.AnnotationUtils",
          "core.annotation.AnnotationTypeMappings",
          "core.annotation.AnnotationsScanner",
          "core.annotation.OrderUtils",
          "core.annotation.AttributeMethods",
          "core.SerializableTypeWrapper",
          "core.convert.Property",
          "core.GenericTypeResolver",
          "core.io.support.SpringFactoriesLoader",
          "core.ResolvableType",
          "core.BridgeMethodResolver",
          "context.annotation.BeanAnnotationHelper",
          "context.event.GenericApplicationListenerAdapter",
          "context.index.CandidateComponentsIndexLoader");

  private Leftovers() {}

  static void release(ClassLoader loader) throws Exception {
    if (!has("core.ResolvableType")) {
      return;
    }
    if (has("test.context.cache.DefaultContextCache")) {
      closeContexts();
    }
    for (String owner : CACHES) {
      if (has(owner)) {
        clearCaches(Class.forName(SPRING + owner), null);
      }
    }
    if (has("aop.framework.ObjenesisCglibAopProxy")) {
      Object maker =
          read(Class.forName(SPRING + "aop.framework.ObjenesisCglibAopProxy"), null, "objenesis");
      clearCaches(maker.getClass(), maker);
    }
    if (has("aop.aspectj.ShadowMatchUtils")) {
      Class.forName(SPRING + "aop.aspectj.ShadowMatchUtils").getMethod("clearCache").invoke(null);
    }
    if (has("beans.CachedIntrospectionResults")) {
      Class.forName(SPRING + "beans.CachedIntrospectionResults")
          .getMethod("clearClassLoader", ClassLoader.class)
          .invoke(null, loader);
    }
    Introspector.flushCaches();
  }

  /** With no object, those of the class itself. */
  private static void clearCaches(Class<?> owner, Object object)
      throws ReflectiveOperationException {
    for (Field field : owner.getDeclaredFields()) {
      if (Modifier.isStatic(field.getModifiers()) == (object == null)
          && read(owner, object, field.getName()) instanceof Map<?, ?> cache
          && cache.getClass().getName().equals(SPRING + "util.ConcurrentReferenceHashMap")) {
        cache.clear();
      }
    }
  }

  /** An open context keeps its ports, its threads and its in-memory database. */
  private static void closeContexts() throws Exception {
    Object cache =
        read(
            Class.forName(SPRING + "test.context.cache.DefaultCacheAwareContextLoaderDelegate"),
            null,
            "defaultContextCache");
    for (Object context :
        new ArrayList<>(((Map<?, ?>) read(cache.getClass(), cache, "contextMap")).values())) {
      if (context instanceof AutoCloseable open) {
        open.close();
      }
    }
    cache.getClass().getMethod("reset").invoke(cache);
  }

  private static Object read(Class<?> owner, Object object, String name)
      throws ReflectiveOperationException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field.get(object);
  }

  private static boolean has(String name) {
    return ClassLoader.getSystemResource(Paths.classFile(SPRING + name)) != null;
  }
}
