import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import javax.tools.ToolProvider;
import org.aspectj.bridge.IMessage;
import org.aspectj.tools.ajc.Main;

/**
 * Runs javac and ajc again and again in one JVM, until its input ends.
 *
 * <p>A request is a byte that is 1 for ajc, a count, and that many arguments. The answer is a byte
 * that is 1 for success, the standard output and the standard error. Each text is UTF-8 after its
 * length.
 */
public final class Compilers {
  private Compilers() {}

  public static void main(String[] none) throws IOException {
    // javac would otherwise compile against this JVM's own class path.
    System.setProperty("java.class.path", ".");
    DataInputStream requests = new DataInputStream(new BufferedInputStream(System.in));
    DataOutputStream answers = new DataOutputStream(System.out);
    for (int tool = requests.read(); tool >= 0; tool = requests.read()) {
      String[] arguments = new String[requests.readInt()];
      for (int each = 0; each < arguments.length; each++) {
        arguments[each] =
            new String(requests.readNBytes(requests.readInt()), StandardCharsets.UTF_8);
      }
      ByteArrayOutputStream output = new ByteArrayOutputStream();
      ByteArrayOutputStream errors = new ByteArrayOutputStream();
      System.setOut(new PrintStream(output, true, StandardCharsets.UTF_8));
      System.setErr(new PrintStream(errors, true, StandardCharsets.UTF_8));
      answers.writeBoolean(tool == 1 ? ajc(arguments) : javac(arguments));
      for (ByteArrayOutputStream text : new ByteArrayOutputStream[] {output, errors}) {
        answers.writeInt(text.size());
        text.writeTo(answers);
      }
      answers.flush();
    }
  }

  private static boolean ajc(String[] arguments) {
    Main ajc = new Main();
    ajc.runMain(arguments, false);
    return !ajc.getMessageHandler().hasAnyMessage(IMessage.ERROR, true);
  }

  private static boolean javac(String[] arguments) {
    return ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments) == 0;
  }
}
