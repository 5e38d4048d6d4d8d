package java.lang;

import java.io.DataInput;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import jdk.internal.vm.annotation.DontInline;

/** Finds the kind of each class, and the model of each call on it. */
final class PickglassKinds extends ClassValue<PickglassKind> {
  private static final PickglassKinds KINDS = new PickglassKinds();

  private static final int MODEL_BITS = 16;

  /** From the low bits up: the model, whether it is the inherited one, the tag, the kind. */
  private static final long[] MODELS = new long[1 << 13];

  /** Classes whose methods call those of a collection that may be the program's. */
  private static final String[] WRAPPERS = {
    "java.util.Collections$Unmodifiable",
    "java.util.Collections$Synchronized",
    "java.util.Collections$Checked",
    "java.util.Collections$SetFromMap",
    "java.util.Collections$Sequenced",
    "java.util.Collections$AsLIFO",
    "java.util.Abstract",
    "java.util.ReverseOrder",
    "java.util.Sequenced",
    "java.util.TreeMap$",
    "java.util.concurrent.ConcurrentSkipListMap$",
    "java.util.concurrent.CopyOnWriteArrayList$"
  };

  static {
    // Initialises the JDK classes on this path while there is stack to spare.
    of(KINDS);
  }

  private PickglassKinds() {}

  static PickglassKind of(Object object) {
    return KINDS.get(object.getClass());
  }

  /** Takes null for a scalar. */
  static int nature(Object object) {
    return object == null || object instanceof String || object instanceof Integer
        ? PickglassKind.SCALAR
        : of(object).nature;
  }

  static boolean has(Object object, int trait) {
    return object != null && (of(object).traits & trait) != 0;
  }

  static int model(Object receiver, PickglassKind kind, int tag, boolean inherited) {
    long key = (long) kind.number << 25 | tag << 1 | (inherited ? 1 : 0);
    long entry = MODELS[slot(key)];
    return entry >>> MODEL_BITS == key
        ? (char) entry
        : ask(receiver.getClass(), kind, tag, inherited);
  }

  private static int slot(long key) {
    return (int) (key * 0x9E3779B97F4A7C15L >>> 40) & (MODELS.length - 1);
  }

  @DontInline
  private static int ask(Class<?> type, PickglassKind kind, int tag, boolean inherited) {
    if (kind.number == 0) {
      kind.number = PickglassTaint.core.type(lineage(type));
    }
    int model = PickglassTaint.core.model(kind.number, tag, inherited);
    long key = (long) kind.number << 25 | tag << 1 | (inherited ? 1 : 0);
    MODELS[slot(key)] = key << MODEL_BITS | model;
    return model;
  }

  /** The superclasses up to and with {@code Object}, then the interfaces, nearest first. */
  private static String[] lineage(Class<?> lowest) {
    List<Class<?>> types = new ArrayList<>();
    for (Class<?> type = lowest; type != null; type = type.getSuperclass()) {
      types.add(type);
    }
    for (int index = 0; index < types.size(); index++) {
      for (Class<?> implemented : types.get(index).getInterfaces()) {
        if (!types.contains(implemented)) {
          types.add(implemented);
        }
      }
    }
    String[] names = new String[types.size()];
    for (int index = 0; index < names.length; index++) {
      names[index] = types.get(index).getName();
    }
    return names;
  }

  @Override
  protected PickglassKind computeValue(Class<?> lowest) {
    long[] shadows = {};
    long[] references = {};
    int nature = natureOf(lowest);
    for (Class<?> type = lowest; nature >= PickglassKind.PROJECT && type != null; ) {
      String[] fields =
          type.getClassLoader0() == null ? null : PickglassTaint.core.fields(type.getName());
      if (fields != null && nature == PickglassKind.OTHER) {
        nature = PickglassKind.PROJECT;
      }
      for (int index = 0; fields != null && index < fields.length; index++) {
        long shadow = PickglassFields.shadow(type, fields[index]);
        if (shadow >= 0) {
          shadows = append(shadows, shadow);
          references = append(references, PickglassFields.reference(type, fields[index]));
        }
      }
      type = type.getSuperclass();
    }
    return new PickglassKind(nature, traitsOf(lowest, nature), shadows, references);
  }

  private static int traitsOf(Class<?> type, int nature) {
    boolean isBuffer = Buffer.class.isAssignableFrom(type);
    boolean isInput = InputStream.class.isAssignableFrom(type);
    boolean isOutput =
        Appendable.class.isAssignableFrom(type) || OutputStream.class.isAssignableFrom(type);
    boolean isReadable =
        Readable.class.isAssignableFrom(type)
            || CharSequence.class.isAssignableFrom(type)
            || DataInput.class.isAssignableFrom(type);
    boolean isStream = isBuffer || isInput || isOutput || Reader.class.isAssignableFrom(type);
    // Unrelated code shares the empty collections, and an exception's shape has another meaning.
    boolean isChangeable =
        (nature == PickglassKind.WALKABLE || nature == PickglassKind.OTHER)
            && !Throwable.class.isAssignableFrom(type)
            && !type.getName().startsWith("java.util.ImmutableCollections$")
            && !type.getName().startsWith("java.util.Collections$Empty");
    return (isBuffer || isInput || isReadable ? PickglassKind.READABLE : 0)
        | (isBuffer || isOutput || nature == PickglassKind.LAMBDA ? PickglassKind.FILLABLE : 0)
        | (isStream ? PickglassKind.STREAM : 0)
        | (isChangeable ? PickglassKind.CHANGEABLE : 0);
  }

  private static int natureOf(Class<?> type) {
    String name = type.getName();
    if (type.isArray()) {
      return PickglassKind.ARRAY;
    }
    if (type.isHidden() && name.contains("$$Lambda")) {
      return PickglassKind.LAMBDA;
    }
    if (type.getClassLoader0() != null) {
      return PickglassKind.OTHER;
    }
    if (name.startsWith("java.util.")
        && (Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type))) {
      for (String wrapper : WRAPPERS) {
        if (name.startsWith(wrapper)) {
          return PickglassKind.OTHER;
        }
      }
      return PickglassKind.WALKABLE;
    }
    boolean isScalar =
        type == String.class
            || type == Boolean.class
            || type == Character.class
            || type == Class.class
            || type == java.util.Locale.class
            || Enum.class.isAssignableFrom(type)
            || Number.class.isAssignableFrom(type) && !name.startsWith("java.util.")
            || name.startsWith("java.time.") && !name.endsWith("Builder");
    return isScalar ? PickglassKind.SCALAR : PickglassKind.OTHER;
  }

  private static long[] append(long[] values, long value) {
    long[] longer = Arrays.copyOf(values, values.length + 1);
    longer[values.length] = value;
    return longer;
  }
}
