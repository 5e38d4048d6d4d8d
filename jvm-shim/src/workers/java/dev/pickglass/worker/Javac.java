package dev.pickglass.worker;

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
import javax.tools.ToolProvider;

/** The JDK's compiler, for aspects that the build gives to it. */
final class Javac {
  private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();

  /** Kept, as it keeps the libraries' jars open and indexed. */
  private static StandardJavaFileManager files;

  private Javac() {}

  /** Takes a file in UTF-8, then the options. Returns the errors. */
  static List<String> run(List<String> arguments) {
    if (COMPILER == null) {
      throw new UnsupportedOperationException("the tests' JVM is no JDK, and has no compiler");
    }
    files =
        files == null
            ? COMPILER.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8)
            : files;
    List<String> options = new ArrayList<>(arguments.subList(1, arguments.size()));
    // It is the default wherever it is unknown.
    options.removeIf(
        option -> option.equals("-proc:full") && COMPILER.isSupportedOption(option) < 0);
    DiagnosticCollector<JavaFileObject> said = new DiagnosticCollector<>();
    COMPILER
        .getTask(
            Writer.nullWriter(),
            files,
            said,
            options,
            null,
            files.getJavaFileObjects(arguments.get(0)))
        .call();
    return said.getDiagnostics().stream()
        .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
        .map(error -> error.getMessage(Locale.ROOT))
        .toList();
  }
}
