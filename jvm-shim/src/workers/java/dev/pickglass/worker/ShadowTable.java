package dev.pickglass.worker;

import java.io.IOException;
import java.io.InputStream;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.aspectj.bridge.IMessage;
import org.aspectj.bridge.MessageHandler;
import org.aspectj.util.FuzzyBoolean;
import org.aspectj.weaver.ResolvedType;
import org.aspectj.weaver.Shadow;
import org.aspectj.weaver.bcel.BcelWeaver;
import org.aspectj.weaver.bcel.BcelWorld;
import org.aspectj.weaver.bcel.UnwovenClassFile;
import org.aspectj.weaver.patterns.PatternParser;
import org.aspectj.weaver.patterns.Pointcut;

/**
 * Every join point shadow of the program, as the weaver itself made it after inter-type
 * declarations.
 */
final class ShadowTable implements Builder.Table {
  private final MessageHandler said = new MessageHandler();
  private final BcelWorld world;
  private final List<Shadow> shadows;

  /** The world holds it only weakly. */
  private final URLClassLoader loader;

  ShadowTable(String classPath, String aspectPath, List<String> names) throws IOException {
    loader = new URLClassLoader(Paths.urls(classPath), ClassLoader.getSystemClassLoader());
    world = new BcelWorld(loader, said, null);
    world.setBehaveInJava5Way(true);
    BcelWeaver weaver = new BcelWeaver(world);
    for (Path library : Paths.split(aspectPath)) {
      weaver.addLibraryJarFile(library.toFile());
    }
    List<UnwovenClassFile> classes = new ArrayList<>();
    for (String name : names) {
      try (InputStream in = loader.findResource(Paths.classFile(name)).openStream()) {
        UnwovenClassFile file =
            new UnwovenClassFile(Paths.classFile(name), name.replace('/', '.'), in.readAllBytes());
        weaver.addClassFile(file, false);
        classes.add(file);
      }
    }
    shadows = ShadowRecorder.record(weaver, classes);
    if (said.hasAnyMessage(IMessage.ERROR, true)) {
      throw new IllegalStateException(Ajc.errors(said).get(0));
    }
  }

  @Override
  public List<String> owners() {
    return shadows.stream()
        .map(shadow -> shadow.getEnclosingType().getRawName().replace('.', '/'))
        .toList();
  }

  @Override
  public String match(String text, String aspect, boolean isQuoted, List<String> imports) {
    ResolvedType owner = world.resolve(aspect.replace('/', '.'));
    char[] answers = match(text, new PointcutScope(world, owner, isQuoted, imports, true));
    if (isQuoted) {
      // There a wildcard sees the aspect's package only if an earlier name has been looked up.
      char[] without = match(text, new PointcutScope(world, owner, true, imports, false));
      for (int at = 0; at < answers.length; at++) {
        answers[at] = answers[at] == without[at] ? answers[at] : '?';
      }
    }
    return new String(answers);
  }

  private char[] match(String text, PointcutScope scope) {
    said.clearMessages();
    Pointcut pointcut = new PatternParser(text).parsePointcut(true).resolve(scope);
    if (said.hasAnyMessage(IMessage.WARNING, true)) {
      throw new IllegalArgumentException(text);
    }
    pointcut = pointcut.concretize(scope.getEnclosingType(), scope.getEnclosingType(), 0);
    int kinds = pointcut.couldMatchKinds();
    char[] answers = new char[shadows.size()];
    for (int at = 0; at < answers.length; at++) {
      Shadow shadow = shadows.get(at);
      FuzzyBoolean answer =
          shadow.getKind().isSet(kinds) ? pointcut.match(shadow) : FuzzyBoolean.NO;
      answers[at] = answer.alwaysFalse() ? '0' : answer.alwaysTrue() ? '1' : '?';
    }
    return answers;
  }
}
