package dev.pickglass.worker;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.aspectj.ajdt.ajc.AjdtCommand;
import org.aspectj.ajdt.ajc.BuildArgParser;
import org.aspectj.ajdt.internal.core.builder.AjBuildConfig;
import org.aspectj.ajdt.internal.core.builder.AjBuildManager;
import org.aspectj.bridge.CountingMessageHandler;
import org.aspectj.bridge.IMessageHandler;
import org.aspectj.org.eclipse.jdt.internal.compiler.batch.FileSystem.Classpath;

/**
 * A build by ajc that leaves the JDK's {@code jmods} unread. ajc would list them all for each
 * build, though it takes the same classes from the JDK's image, and not every JDK has them.
 */
final class QuickBuild extends AjdtCommand {
  @Override
  public boolean runCommand(String[] arguments, IMessageHandler handler) {
    if (!readsImage(List.of(arguments))) {
      return super.runCommand(arguments, handler);
    }
    CountingMessageHandler counter = new CountingMessageHandler(handler);
    Parser parser = new Parser(counter);
    AjBuildConfig config = parser.genBuildConfig(arguments);
    boolean isPlain = parser.getOtherMessages(true) == null && !counter.hasErrors();
    if (!isPlain || !config.shouldProceed() || !config.hasSources()) {
      // What is wrong with the arguments is for ajc to say.
      return super.runCommand(arguments, handler);
    }
    try {
      return new Manager(handler).batchBuild(config, handler);
    } catch (IOException cause) {
      throw new UncheckedIOException(cause);
    }
  }

  /** If not, ajc finds in the {@code jmods} what the platform that it is given lacks. */
  private static boolean readsImage(List<String> arguments) {
    List<String> ownRelease = List.of("--release", String.valueOf(Runtime.version().feature()));
    return !arguments.contains("-bootclasspath")
        && (!arguments.contains("--release")
            || Collections.indexOfSubList(arguments, ownRelease) >= 0);
  }

  private static final class Manager extends AjBuildManager {
    Manager(IMessageHandler handler) {
      super(handler);
    }

    @Override
    public void performCompilation(Collection<File> files) {
      QuickLookup.install(getBcelWorld());
      super.performCompilation(files);
    }
  }

  private static final class Parser extends BuildArgParser {
    Parser(IMessageHandler handler) {
      super(handler);
    }

    @Override
    protected ArrayList<Classpath> handleModulepath(String path) {
      boolean isImplicit = new File(getJavaHome(), "jmods").getAbsolutePath().equals(path);
      return super.handleModulepath(isImplicit ? null : path);
    }
  }
}
