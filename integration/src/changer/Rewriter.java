package changer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Sends every output through the {@link Switch} or the {@link Nudge}, and prints each. */
public final class Rewriter {
  private static final Type OBJECT = Type.getType(Object.class);
  private static final Type STRING = Type.getType(String.class);

  private final boolean isNudged;

  /** The field that each of javac's accessors writes, by the accessor's class and name. */
  private final Map<String, FieldInsnNode> accessors = new HashMap<>();

  private Rewriter(boolean isNudged) {
    this.isNudged = isNudged;
  }

  /** Takes one of those two names, and folders of classes, which it rewrites in place. */
  public static void main(String[] arguments) throws IOException {
    var rewriter = new Rewriter(arguments[0].equals("Nudge"));
    Map<Path, byte[]> classes = new TreeMap<>();
    for (String folder : List.of(arguments).subList(1, arguments.length)) {
      try (var files = Files.walk(Path.of(folder))) {
        for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
          classes.put(file, Files.readAllBytes(file));
        }
      }
    }
    classes.values().forEach(rewriter::findAccessors);
    for (Map.Entry<Path, byte[]> each : classes.entrySet()) {
      Files.write(each.getKey(), rewriter.rewrite(each.getValue()));
    }
  }

  private void findAccessors(byte[] bytes) {
    var type = new ClassNode();
    new ClassReader(bytes).accept(type, 0);
    for (MethodNode method : type.methods) {
      // The last two digits say what it does: 02 assigns.
      if (method.name.matches("access\\$\\d+02")) {
        var write = (FieldInsnNode) method.instructions.getLast().getPrevious();
        accessors.put(type.name + "." + method.name, write);
      }
    }
  }

  private byte[] rewrite(byte[] bytes) {
    var reader = new ClassReader(bytes);
    var type = new ClassNode();
    reader.accept(type, 0);
    String file = type.name.substring(0, type.name.lastIndexOf('/') + 1) + type.sourceFile;
    for (MethodNode method : type.methods) {
      if (!method.name.startsWith("access$")) {
        switchOutputs(method, file);
      }
      if (!isNudged) {
        switchNewObjects(method);
      }
    }
    // Given the reader, the writer keeps the constant pool, into which AspectJ's attributes point.
    var writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
    type.accept(writer);
    return writer.toByteArray();
  }

  private void switchOutputs(MethodNode method, String file) {
    String place = file;
    String lastSwitched = null;
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      if (instruction instanceof LineNumberNode line) {
        place = file + ":" + line.line;
      }
      var code = new InsnList();
      AbstractInsnNode output =
          instruction instanceof MethodInsnNode call
                  && accessors.containsKey(call.owner + "." + call.name)
              ? accessors.get(call.owner + "." + call.name)
              : instruction;
      Type value = outputType(method, output);
      String name = output instanceof FieldInsnNode field ? field.name : "return";
      String label = isNudged ? place + " " + name : place;
      if (value != null) {
        Type passed = passedAs(value);
        code.add(new LdcInsnNode(label));
        code.add(call("pass", passed, passed, STRING));
        if (passed.equals(OBJECT)) {
          code.add(new TypeInsnNode(Opcodes.CHECKCAST, value.getInternalName()));
        }
      } else if (instruction.getOpcode() == Opcodes.RETURN
          && !isNudged
          && method.name.equals("<init>")
          // A constructor that nobody wrote ends on the line of its last field's initialiser.
          && !place.equals(lastSwitched)) {
        code.add(new VarInsnNode(Opcodes.ALOAD, 0));
        code.add(new LdcInsnNode(place));
        code.add(call("constructed", Type.VOID_TYPE, OBJECT, STRING));
      } else {
        continue;
      }
      method.instructions.insertBefore(instruction, code);
      System.out.println(label);
      lastSwitched = place;
    }
  }

  /** The type of the value that an instruction writes to a field or returns, or else null. */
  private static Type outputType(MethodNode method, AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    if (opcode == Opcodes.PUTFIELD || opcode == Opcodes.PUTSTATIC) {
      var field = (FieldInsnNode) instruction;
      // Only a compiler's own fields have such a name.
      return field.name.contains("$") ? null : Type.getType(field.desc);
    }
    if (instruction instanceof MethodInsnNode call && call.name.matches("ajc\\$\\w+FieldSet.*")) {
      Type[] parameters = Type.getArgumentTypes(call.desc);
      return parameters[parameters.length - 1];
    }
    boolean returnsValue = opcode >= Opcodes.IRETURN && opcode <= Opcodes.ARETURN;
    boolean isHidden = (method.access & (Opcodes.ACC_PRIVATE | Opcodes.ACC_BRIDGE)) != 0;
    return returnsValue && !isHidden ? Type.getReturnType(method.desc) : null;
  }

  private static Type passedAs(Type value) {
    return switch (value.getSort()) {
      case Type.BYTE, Type.CHAR, Type.SHORT -> Type.INT_TYPE;
      case Type.OBJECT, Type.ARRAY -> value.equals(STRING) ? STRING : OBJECT;
      default -> value;
    };
  }

  private void switchNewObjects(MethodNode method) {
    Deque<AbstractInsnNode> unconstructed = new ArrayDeque<>();
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      if (instruction.getOpcode() == Opcodes.NEW) {
        unconstructed.push(instruction);
      }
      if (!(instruction instanceof MethodInsnNode call)) {
        continue;
      }
      var code = new InsnList();
      if (call.name.equals("<init>") && !unconstructed.isEmpty()) {
        // ajc keeps no copy of an object that nobody uses.
        if (unconstructed.pop().getNext().getOpcode() == Opcodes.DUP) {
          code.add(call("made", OBJECT, OBJECT));
          code.add(new TypeInsnNode(Opcodes.CHECKCAST, call.owner));
        }
      } else if (call.owner.equals("java/lang/reflect/Constructor")
          && call.name.equals("newInstance")) {
        code.add(call("made", OBJECT, OBJECT));
      }
      method.instructions.insert(call, code);
    }
  }

  private MethodInsnNode call(String name, Type result, Type... parameters) {
    return new MethodInsnNode(
        Opcodes.INVOKESTATIC,
        Type.getInternalName(isNudged ? Nudge.class : Switch.class),
        name,
        Type.getMethodDescriptor(result, parameters));
  }
}
