package dev.pickglass;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Loads classes under the project's load-time weaver, without initialising them, and writes what
 * the weaver made of them. The {@code workers} crate starts it and describes its files.
 */
public final class WeavingWorker implements ClassFileTransformer {
  private static final int WOVEN = 0;
  private static final int FAILED = 1;

  /** The weaver does not throw. It prints {@code [loader] error ...} and lets the class load. */
  private static final Pattern WEAVER_ERROR =
      Pattern.compile("^(?:\\[[^]]*] (?:error|abort|fail)|SEVERE:) (.*)", Pattern.MULTILINE);

  private static Instrumentation instrumentation;

  private final ByteArrayOutputStream messages = new ByteArrayOutputStream();
  private final Set<String> answered = new HashSet<>();
  private final ProjectLoader project;
  private final DataOutputStream answers;

  private WeavingWorker(ProjectLoader project, DataOutputStream answers) {
    this.project = project;
    this.answers = answers;
  }

  /** Keeps the instrumentation for {@link #main}. */
  public static void premain(String argument, Instrumentation instrumentation) {
    WeavingWorker.instrumentation = instrumentation;
  }

  /** Takes the files that hold the class path and the classes' names, and the one to answer in. */
  public static void main(String[] files) throws IOException {
    PrintStream standardError = System.err;
    try (ProjectLoader project = new ProjectLoader(WorkerFiles.classPath(files[0]));
        DataOutputStream answers =
            new DataOutputStream(
                new BufferedOutputStream(Files.newOutputStream(Path.of(files[2]))))) {
      new WeavingWorker(project, answers).weave(WorkerFiles.list(files[1]));
    } finally {
      System.setErr(standardError);
    }
  }

  private void weave(String[] names) throws IOException {
    System.setErr(new PrintStream(messages, true, StandardCharsets.UTF_8));
    // What the weaver says on reading aop.xml it said in the tests too, and concerns no one class.
    project.startWeaver();
    messages.reset();
    instrumentation.addTransformer(this, true);
    for (String name : names) {
      try {
        Class.forName(name.replace('/', '.'), false, project);
        fail(name, "it is not loaded from the tests' class path");
      } catch (ClassNotFoundException absent) {
        fail(name, "it is not on the tests' class path");
      } catch (LinkageError | RuntimeException failure) {
        fail(name, failure.toString());
      }
    }
    instrumentation.removeTransformer(this);
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
    if (loader == project && name != null) {
      Optional<MatchResult> error =
          WEAVER_ERROR.matcher(messages.toString(StandardCharsets.UTF_8)).results().findFirst();
      messages.reset();
      if (error.isPresent()) {
        fail(name, error.get().group(1));
      } else {
        answer(WOVEN, name, bytes);
      }
    }
    return null;
  }

  private void fail(String name, String reason) {
    answer(FAILED, name, reason.getBytes(StandardCharsets.UTF_8));
  }

  /** The first answer stands: a class may be woven well and then fail to load. */
  private void answer(int kind, String name, byte[] content) {
    try {
      if (answered.add(name)) {
        answers.writeByte(kind);
        for (byte[] part : List.of(name.getBytes(StandardCharsets.UTF_8), content)) {
          answers.writeInt(part.length);
          answers.write(part);
        }
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static final class ProjectLoader extends URLClassLoader {
    ProjectLoader(URL[] classPath) {
      super(classPath, ClassLoader.getSystemClassLoader());
    }

    /** The weaver sets itself up for a loader when that defines its first class, whichever. */
    void startWeaver() throws IOException {
      try (InputStream in = WeavingWorker.class.getResourceAsStream("JavaRelease.class")) {
        byte[] bytes = in.readAllBytes();
        defineClass("dev.pickglass.JavaRelease", bytes, 0, bytes.length);
      }
    }
  }
}
