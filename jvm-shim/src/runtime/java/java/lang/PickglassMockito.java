package java.lang;

import java.lang.reflect.Method;

/** Asks Mockito, since an inline mock has the very class of a real object. */
final class PickglassMockito {
  private static final String MOCKITO = "org.mockito.internal.util.MockUtil";

  private static final ClassValue<Method> QUESTIONS =
      new ClassValue<>() {
        @Override
        protected Method computeValue(Class<?> mockito) {
          try {
            Method question = mockito.getMethod("isMock", Object.class);
            question.setAccessible(true);
            return question;
          } catch (NoSuchMethodException unknown) {
            throw new IllegalStateException(unknown);
          }
        }
      };

  private PickglassMockito() {}

  /** Spies are mocks too. It never loads Mockito, which would start its agent. */
  static boolean isMock(Object object) {
    if (object == null) {
      return false;
    }
    ClassLoader loader = object.getClass().getClassLoader();
    loader = loader == null ? Thread.currentThread().getContextClassLoader() : loader;
    for (; loader != null; loader = loader.getParent()) {
      Class<?> mockito = loader.findLoadedClass(MOCKITO);
      try {
        if (mockito != null) {
          return (Boolean) QUESTIONS.get(mockito).invoke(null, object);
        }
      } catch (ReflectiveOperationException | RuntimeException failure) {
        PickglassRuntime.failed("ask Mockito whether an object is a mock", failure);
      }
    }
    return false;
  }
}
