package dev.pickglass.worker;

import java.lang.reflect.Field;
import org.aspectj.bridge.IMessageHandler;
import org.aspectj.weaver.UnresolvedType;
import org.aspectj.weaver.bcel.BcelWorld;
import org.aspectj.weaver.bcel.ClassPathManager;

/**
 * Tells the weaver at once that a type is not in {@code java.lang}. It tries each simple name of a
 * pointcut there, and would go through all the files below that package for each.
 */
final class QuickLookup extends ClassPathManager {
  private final ClassPathManager weavers;

  private QuickLookup(ClassPathManager weavers) {
    this.weavers = weavers;
  }

  static void install(BcelWorld world) {
    try {
      Field field = BcelWorld.class.getDeclaredField("classPath");
      field.setAccessible(true);
      if (field.get(world) instanceof ClassPathManager weavers) {
        field.set(world, new QuickLookup(weavers));
      }
    } catch (ReflectiveOperationException otherRelease) {
      // Its own search gives the same answers.
    }
  }

  @Override
  public ClassFile find(UnresolvedType type) {
    String name = type.getName();
    boolean isAbsent =
        name.startsWith("java.lang.")
            && ClassLoader.getSystemResource(Paths.classFile(name)) == null;
    return isAbsent ? null : weavers.find(type);
  }

  @Override
  public void addPath(String name, IMessageHandler handler) {
    weavers.addPath(name, handler);
  }

  @Override
  public void closeArchives() {
    weavers.closeArchives();
  }
}
