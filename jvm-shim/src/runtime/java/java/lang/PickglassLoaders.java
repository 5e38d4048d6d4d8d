package java.lang;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import jdk.internal.loader.ClassLoaderValue;

/** Numbers class loaders, without keeping them alive or running their code. Not an API. */
public final class PickglassLoaders {
  private static final int BOOT = 0;
  private static final AtomicInteger LAST = new AtomicInteger(BOOT);
  private static final ClassLoaderValue<Integer> NUMBERS = new ClassLoaderValue<>();

  private PickglassLoaders() {}

  /** The numbers of a loader and of its parents, ending with the boot loader's. */
  public static int[] chain(ClassLoader first) {
    int[] chain = {BOOT};
    for (ClassLoader loader = first; loader != null; loader = loader.getParent()) {
      chain[chain.length - 1] = number(loader);
      chain = Arrays.copyOf(chain, chain.length + 1);
    }
    return chain;
  }

  private static int number(ClassLoader loader) {
    if (NUMBERS.get(loader) == null) {
      NUMBERS.putIfAbsent(loader, LAST.incrementAndGet());
    }
    return NUMBERS.get(loader);
  }
}
