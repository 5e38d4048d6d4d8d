package dev.pickglass;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Gives contracts the JDK's classes and its compiler. The {@code workers} crate starts it and
 * describes its requests.
 */
public final class ContractWorker {
  private static final List<String> OPTIONS =
      List.of(
          "-source",
          "17",
          "-target",
          "17",
          "-g",
          "-nowarn",
          "-proc:none",
          "-XDstringConcat=inline");

  private ContractWorker() {}

  public static void main(String[] arguments) throws IOException {
    DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
    DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
    System.setOut(System.err);
    for (int kind = in.read(); kind >= 0; kind = in.read()) {
      String[] request =
          new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8).split("\0");
      byte[] answer = kind == 'R' ? read(request[0]) : compile(request);
      out.writeInt(answer.length);
      out.write(answer);
      out.flush();
    }
  }

  private static byte[] read(String name) throws IOException {
    try (InputStream in =
        ClassLoader.getPlatformClassLoader().getResourceAsStream(name + ".class")) {
      return in == null ? new byte[0] : in.readAllBytes();
    }
  }

  private static byte[] compile(String[] request) throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    if (compiler == null) {
      throw new UnsupportedOperationException("it is no JDK, and has no compiler");
    }
    List<File> paths = new ArrayList<>();
    for (int at = 1; at < request.length; at++) {
      paths.add(new File(request[at]));
    }
    int sources = Integer.parseInt(request[0]);
    DiagnosticCollector<JavaFileObject> said = new DiagnosticCollector<>();
    Writer crash = new StringWriter();
    boolean succeeded;
    try (StandardJavaFileManager files =
        compiler.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8)) {
      files.setLocation(StandardLocation.CLASS_OUTPUT, paths.subList(0, 1));
      files.setLocation(StandardLocation.SOURCE_PATH, List.of());
      files.setLocation(StandardLocation.CLASS_PATH, paths.subList(1 + sources, paths.size()));
      var units = files.getJavaFileObjectsFromFiles(paths.subList(1, 1 + sources));
      succeeded = compiler.getTask(crash, files, said, OPTIONS, null, units).call();
    }
    StringBuilder answer = new StringBuilder();
    for (Diagnostic<? extends JavaFileObject> error : said.getDiagnostics()) {
      if (error.getKind() == Diagnostic.Kind.ERROR) {
        String source =
            error.getSource() == null ? "" : new File(error.getSource().getName()).getName();
        answer.append(source).append('\0').append(error.getLineNumber()).append('\0');
        answer.append(error.getCode()).append('\0');
        answer.append(error.getMessage(Locale.ROOT).replace('\0', ' ')).append('\0');
      }
    }
    if (!succeeded && answer.isEmpty()) {
      String cause =
          crash
              .toString()
              .lines()
              .filter(line -> line.startsWith("java."))
              .findFirst()
              .orElse("no reason");
      throw new IllegalStateException("the compiler gave up, with " + cause);
    }
    return answer.toString().getBytes(StandardCharsets.UTF_8);
  }
}
