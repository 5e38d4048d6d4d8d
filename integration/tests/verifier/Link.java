import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Permission;
import java.util.List;

/**
 * Links each class in the file {@code names}, without initialising it, and prints those that fail.
 *
 * <p>The verifier loads the types that a class mentions, and a library's optional dependencies are
 * absent. An empty type stands in for each: a subclass of a JDK class if it is named after one, a
 * plain class if the file {@code superclasses} lists it, and otherwise an interface.
 */
public final class Link extends URLClassLoader {
  private static final List<Class<?>> NAMESAKES =
      List.of(Exception.class, OutputStream.class, Permission.class);

  private final List<String> superclasses = Files.readAllLines(Path.of("superclasses"));

  private Link() throws IOException {
    super(new URL[] {Path.of("subjects").toUri().toURL()});
  }

  public static void main(String[] arguments) throws IOException, ClassNotFoundException {
    ClassLoader loader = new Link();
    for (String name : Files.readAllLines(Path.of("names"))) {
      try {
        // HotSpot links a class, and so verifies it, before it lists the members.
        Class.forName(name, false, loader).getFields();
      } catch (LinkageError e) {
        System.out.println(name + "\t" + e.toString().replaceAll("\\s+", " "));
      }
    }
  }

  @Override
  protected Class<?> findClass(String name) {
    try {
      return super.findClass(name);
    } catch (ClassNotFoundException absent) {
      byte[] bytes = standIn(name.replace('.', '/'));
      return defineClass(name, bytes, 0, bytes.length);
    }
  }

  private byte[] standIn(String name) {
    Class<?> parent =
        NAMESAKES.stream()
            .filter(type -> name.endsWith(type.getSimpleName()))
            .findAny()
            .orElse(Object.class);
    int kind = parent != Object.class || superclasses.contains(name) ? 0 : Modifier.INTERFACE;
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeInt(0xCAFEBABE);
      out.writeInt(52);
      out.writeShort(5);
      writeClassEntry(out, 1, name);
      writeClassEntry(out, 3, parent.getName().replace('.', '/'));
      // The flags, this class and its superclass, then four empty tables.
      for (int value : new int[] {Modifier.PUBLIC | Modifier.ABSTRACT | kind, 2, 4, 0, 0, 0, 0}) {
        out.writeShort(value);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static void writeClassEntry(DataOutputStream out, int index, String name)
      throws IOException {
    out.writeByte(1);
    out.writeUTF(name);
    out.writeByte(7);
    out.writeShort(index);
  }
}
