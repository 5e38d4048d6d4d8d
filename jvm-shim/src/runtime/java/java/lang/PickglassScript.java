package java.lang;

import static java.lang.PickglassLibrary.text;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * The compiled Java of a diagram or a launch block, which the core's {@code script} module
 * describes. Its classes are defined on first use, beside a class of the program. Not an API.
 */
public final class PickglassScript {
  // What a script asks of its monitor.
  static final int COVER = 0;
  static final int ENABLE = 1;

  // What a handle does.
  private static final int READ = 0;
  private static final int CALL = 2;

  private static final ClassValue<MethodHandle[]> HANDLES =
      new ClassValue<>() {
        @Override
        protected MethodHandle[] computeValue(Class<?> type) {
          return new MethodHandle[of(type).members.length];
        }
      };

  private final String name;
  private final String anchor;
  private final String file;

  /** For each line of its source, that of the user's file. */
  private final int[] lines;

  private final Map<String, byte[]> classes = new HashMap<>();
  private final Member[] members;

  /** An instance that makes the others, by any class whose loader leads to the anchor. */
  private final ClassValue<BiFunction<Integer, Object, Object>> makers =
      new ClassValue<>() {
        @Override
        protected BiFunction<Integer, Object, Object> computeValue(Class<?> neighbour) {
          return load(neighbour.getClassLoader());
        }
      };

  /** One that is not public. */
  private static final class Member {
    final int usage;
    final String owner;
    final String name;
    final String descriptor;

    Member(ByteBuffer in) {
      usage = in.getInt();
      owner = text(in);
      name = text(in);
      descriptor = text(in);
    }
  }

  PickglassScript(ByteBuffer in) {
    name = text(in);
    anchor = text(in);
    file = text(in);
    lines = PickglassLibrary.numbers(in);
    for (int left = in.getInt(); left > 0; left--) {
      classes.put(text(in), PickglassLibrary.bytes(in));
    }
    members = new Member[in.getInt()];
    for (int at = 0; at < members.length; at++) {
      members[at] = new Member(in);
    }
  }

  /** The neighbour may be null. */
  @SuppressWarnings("unchecked")
  BiFunction<Integer, Object, Object> instance(
      Class<?> neighbour, BiFunction<Integer, Object, Object> host) {
    if (neighbour == null || neighbour.getClassLoader() == null) {
      neighbour = PickglassStacks.caller().getDeclaringClass();
    }
    return (BiFunction<Integer, Object, Object>) makers.get(neighbour).apply(-1, host);
  }

  @SuppressWarnings("unchecked")
  private BiFunction<Integer, Object, Object> load(ClassLoader near) {
    try {
      Class<?> home;
      try {
        home = Class.forName(anchor, false, near);
      } catch (ClassNotFoundException aboveTheProject) {
        home = Class.forName(anchor, false, Thread.currentThread().getContextClassLoader());
      }
      Class<?> own = define(home);
      var constructor = own.getConstructor();
      constructor.setAccessible(true);
      return (BiFunction<Integer, Object, Object>) constructor.newInstance();
    } catch (ReflectiveOperationException failure) {
      throw new IllegalStateException(
          "the Java of " + file + " cannot be loaded: " + failure, failure);
    }
  }

  private synchronized Class<?> define(Class<?> home) {
    ClassLoader loader = home.getClassLoader();
    if (loader.findLoadedClass(name) == null) {
      loader.setClassAssertionStatus(name, true);
      Deque<String> waiting = new ArrayDeque<>(classes.keySet());
      for (int tries = waiting.size() * waiting.size(); !waiting.isEmpty(); tries--) {
        String next = waiting.remove();
        byte[] bytes = classes.get(next);
        try {
          ClassLoader.defineClass1(
              loader, next, bytes, 0, bytes.length, home.getProtectionDomain(), null);
        } catch (NoClassDefFoundError superclassWaits) {
          if (tries == 0) {
            throw superclassWaits;
          }
          waiting.add(next);
        }
      }
    }
    return loader.findLoadedClass(name);
  }

  /** For what its code has thrown. The line is the one to blame if no frame tells. */
  PickglassBreach breach(String contract, int line, Throwable thrown) {
    for (StackTraceElement frame : thrown.getStackTrace()) {
      int own = frame.getLineNumber();
      if (classes.containsKey(frame.getClassName())
          && own > 0
          && !frame.getMethodName().equals("$as")) {
        line = lines[Math.min(own, lines.length) - 1];
        break;
      }
    }
    if (thrown instanceof AssertionError) {
      String reason = thrown.getMessage() == null ? "" : ": " + thrown.getMessage();
      return new PickglassBreach(
          contract,
          file,
          line,
          "that the assertion on this line holds",
          "it failed" + reason,
          null);
    }
    return new PickglassBreach(
        contract,
        file,
        line,
        "that the Java on this line runs",
        "it threw " + PickglassObjects.text(thrown),
        thrown);
  }

  /** What a script's class calls in place of using a member that is not public. */
  public static MethodHandle handle(Class<?> type, int number) throws ReflectiveOperationException {
    MethodHandle[] handles = HANDLES.get(type);
    MethodHandle handle = handles[number];
    if (handle == null) {
      handle = find(of(type).members[number], type.getClassLoader());
      handles[number] = handle;
    }
    return handle;
  }

  private static PickglassScript of(Class<?> type) {
    int at = 0;
    while (!PickglassContracts.library.scripts[at].classes.containsKey(type.getName())) {
      at++;
    }
    return PickglassContracts.library.scripts[at];
  }

  private static MethodHandle find(Member member, ClassLoader loader)
      throws ReflectiveOperationException {
    Class<?> owner = Class.forName(member.owner, false, loader);
    MethodHandles.Lookup lookup = MethodHandles.publicLookup();
    if (member.usage == CALL) {
      MethodType type = MethodType.fromMethodDescriptorString(member.descriptor, loader);
      Method method = owner.getDeclaredMethod(member.name, type.parameterArray());
      method.setAccessible(true);
      return lookup.unreflect(method).asFixedArity();
    }
    Field field = owner.getDeclaredField(member.name);
    field.setAccessible(true);
    return member.usage == READ ? lookup.unreflectGetter(field) : lookup.unreflectSetter(field);
  }
}
