package changer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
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

/** Sends every output through the {@link Switch}, and prints the place of each. */
public final class Rewriter {
  private static final Type OBJECT = Type.getType(Object.class);
  private static final Type STRING = Type.getType(String.class);

  private Rewriter() {}

  /** Takes folders of classes, which it rewrites in place. */
  public static void main(String[] folders) throws IOException {
    for (String folder : folders) {
      try (var files = Files.walk(Path.of(folder))) {
        for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
          Files.write(file, rewrite(Files.readAllBytes(file)));
        }
      }
    }
  }

  private static byte[] rewrite(byte[] bytes) {
    var reader = new ClassReader(bytes);
    var type = new ClassNode();
    reader.accept(type, 0);
    String file = type.name.substring(0, type.name.lastIndexOf('/') + 1) + type.sourceFile;
    for (MethodNode method : type.methods) {
      switchOutputs(method, file);
      switchNewObjects(method);
    }
    // Given the reader, the writer keeps the constant pool, into which AspectJ's attributes point.
    var writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
    type.accept(writer);
    return writer.toByteArray();
  }

  private static void switchOutputs(MethodNode method, String file) {
    String place = file;
    String lastSwitched = null;
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      if (instruction instanceof LineNumberNode line) {
        place = file + ":" + line.line;
      }
      var code = new InsnList();
      Type value = outputType(method, instruction);
      if (value != null) {
        Type passed = passedAs(value);
        code.add(new LdcInsnNode(place));
        code.add(call("pass", passed, passed, STRING));
        if (passed.equals(OBJECT)) {
          code.add(new TypeInsnNode(Opcodes.CHECKCAST, value.getInternalName()));
        }
      } else if (instruction.getOpcode() == Opcodes.RETURN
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
      System.out.println(place);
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

  private static void switchNewObjects(MethodNode method) {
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

  private static MethodInsnNode call(String name, Type result, Type... parameters) {
    return new MethodInsnNode(
        Opcodes.INVOKESTATIC,
        Type.getInternalName(Switch.class),
        name,
        Type.getMethodDescriptor(result, parameters));
  }
}
