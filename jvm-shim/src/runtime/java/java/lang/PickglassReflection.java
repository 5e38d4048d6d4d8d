package java.lang;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import jdk.internal.misc.Unsafe;
import jdk.internal.reflect.Reflection;

/** What the core makes the JDK's reflection call. Not an API. */
public final class PickglassReflection {
  private static final int UNTRACKED = 0;

  private PickglassReflection() {}

  /** Takes what {@code Reflection.filterFields} is about to return. */
  public static Field[] withoutShadows(Field[] fields) {
    int kept = 0;
    Field[] visible = new Field[fields.length];
    for (Field field : fields) {
      if (!field.getName().startsWith(PickglassShadows.PREFIX)) {
        visible[kept++] = field;
      }
    }
    return kept == fields.length ? fields : Arrays.copyOf(visible, kept);
  }

  /** Follows a successful {@code Field.set}, which ends the field's def and is no def itself. */
  public static void written(Field field, Object receiver) {
    Class<?> type = field.getDeclaringClass();
    if (type.getClassLoader0() == null && type.getModule().isNamed() && type != Sample.class) {
      return;
    }
    try {
      boolean isStatic = Modifier.isStatic(field.getModifiers());
      long location = PickglassShadows.ofField(type, field.getName(), isStatic);
      if (location >= 0 && isStatic) {
        PickglassProbes.storeCell(location, UNTRACKED);
      } else if (location >= 0) {
        Unsafe.getUnsafe().putByte(receiver, location, (byte) UNTRACKED);
      }
    } catch (VirtualMachineError exhausted) {
      PickglassRuntime.failed("follow a reflective write", exhausted);
    }
  }

  /** The class that declares {@code filterFields}, which the agent's own code cannot name. */
  public static Class<?> filterClass() {
    return Reflection.class;
  }

  /** Returns null if both patches work, or else what does not. */
  public static String selfTest() throws ReflectiveOperationException {
    if (Sample.class.getDeclaredFields().length != 1) {
      return "Class.getDeclaredFields still shows them";
    }
    Sample sample = new Sample();
    Sample.class.getDeclaredField("value").setByte(sample, (byte) 1);
    return sample.$pickglass$value == UNTRACKED ? null : "Field.set does not reach them";
  }

  /** Shaped as a measured class is. */
  private static final class Sample {
    public byte value;
    public byte $pickglass$value = 1;
  }
}
