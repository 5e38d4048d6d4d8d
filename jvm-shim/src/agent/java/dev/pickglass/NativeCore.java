package dev.pickglass;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.reflect.Field;
import java.security.ProtectionDomain;
import java.util.Arrays;

/**
 * The session in the native library, as the JVM and the runtime see it. Native methods bind only in
 * the loader that loaded the library, which is why the runtime reaches them through an interface.
 */
final class NativeCore implements ClassFileTransformer, PickglassCore {
  private final Instrumentation instrumentation;
  private final ClassLoader platformLoader = ClassLoader.getPlatformClassLoader();

  private NativeCore(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  static void attach(String project, String jar, Instrumentation instrumentation) {
    String[] jvm = {
      System.getProperty("java.home"),
      System.getProperty("java.version"),
      System.getProperty("java.class.path"),
      jar
    };
    long[] addresses = new long[PickglassRuntime.TABLES];
    if (!start(project, Bridge.properties(), jvm, PickglassRuntime.jvmArguments(), addresses)) {
      return;
    }
    NativeCore core = new NativeCore(instrumentation);
    PickglassRuntime.start(core, addresses);
    NativeTaint.attach();
    NativeAdvice.attach();
    NativeContracts.attach();
    // The JVM runs transformers that can retransform after all those that cannot, such as the
    // AspectJ weaver's and JaCoCo's, whatever the order of the -javaagent flags.
    instrumentation.addTransformer(core, true);
    if (needsShadows()) {
      shadowsHidden(core.hideShadows());
    }
  }

  /** Returns null, or why it failed. */
  private String hideShadows() {
    try {
      instrumentation.retransformClasses(PickglassReflection.filterClass(), Field.class);
      return PickglassReflection.selfTest();
    } catch (UnmodifiableClassException
        | ReflectiveOperationException
        | RuntimeException
        | LinkageError
        | InternalError failure) {
      return failure.toString();
    }
  }

  @Override
  public byte[] transform(
      Module module,
      ClassLoader loader,
      String name,
      Class<?> redefined,
      ProtectionDomain domain,
      byte[] bytes) {
    // A loader may define a class without naming it; then only the bytes can tell.
    if (name != null && !wants(name, isJdk(module, loader))) {
      return null;
    }
    // JDK 17 passes the redefined class also for any other that loads while it is verified.
    boolean again = redefined != null && redefined.getName().replace('.', '/').equals(name);
    return rewrite(name, bytes, PickglassLoaders.chain(loader), again);
  }

  private boolean isJdk(Module module, ClassLoader loader) {
    if (module == null || !module.isNamed()) {
      return false;
    }
    // The JDK's tools, such as jdk.compiler, are in the application's loader.
    return loader == null || loader == platformLoader || module.getName().startsWith("jdk.");
  }

  @Override
  public void finish() {
    StringBuilder names = new StringBuilder();
    try {
      PickglassContracts.finish();
      // JDK 17 warns of its own use of JNI in getAllLoadedClasses, on standard output.
      if (!Arrays.asList(PickglassRuntime.jvmArguments()).contains("-Xcheck:jni")) {
        listLoadedClasses(names);
      }
    } finally {
      close(names.toString());
    }
  }

  /** The only way to learn of a class that loaded before us, or with no stack left to call us. */
  private void listLoadedClasses(StringBuilder names) {
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      ClassLoader loader = type.getClassLoader();
      if (loader != null
          && !type.isHidden()
          && !type.isArray()
          && !isJdk(type.getModule(), loader)) {
        names.append(type.getName()).append('/');
      }
    }
  }

  @Override
  public native boolean link(int link, int[] numbers, String[] names);

  @Override
  public native int cell(int loader, String className, String field);

  @Override
  public native void initializer(int initializer, boolean entering);

  @Override
  public native void event(int framework, int event, String id, String name);

  @Override
  public native void warn(String message);

  /** Fills in the addresses. False if Pickglass is turned off, or has said why it cannot run. */
  private static native boolean start(
      String project, String[] properties, String[] jvm, String[] arguments, long[] addresses);

  private static native boolean needsShadows();

  private static native void shadowsHidden(String failure);

  private static native boolean wants(String name, boolean jdk);

  /** Returns null to leave the class as it is. */
  private static native byte[] rewrite(String name, byte[] bytes, int[] loaders, boolean again);

  /** Takes the binary names of the loaded classes, each followed by a slash. */
  private static native void close(String loadedClasses);
}
