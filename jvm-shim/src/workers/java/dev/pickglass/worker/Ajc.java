package dev.pickglass.worker;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.aspectj.bridge.IMessage;
import org.aspectj.bridge.MessageHandler;
import org.aspectj.tools.ajc.Main;
import org.aspectj.weaver.WeaverStateInfo;
import org.aspectj.weaver.bcel.BcelWorld;
import org.aspectj.weaver.bcel.Utility;

/** The project's own ajc. */
final class Ajc {
  private Ajc() {}

  /** Returns the errors. */
  static List<String> run(List<String> arguments) {
    MessageHandler said = new MessageHandler();
    Main ajc = new Main();
    ajc.setCommand(new QuickBuild());
    ajc.run(arguments.toArray(new String[0]), said);
    return errors(said);
  }

  static List<String> errors(MessageHandler said) {
    IMessage[] errors = said.getMessages(IMessage.ERROR, true);
    for (IMessage error : errors) {
      // That is no fault of the mutant's.
      if (error.getThrown() instanceof OutOfMemoryError full) {
        throw full;
      }
    }
    return Stream.of(errors).map(error -> String.valueOf(error.getMessage())).toList();
  }

  /**
   * Replaces the files of these classes with what they were before weaving, which the weaver keeps
   * in them. Returns those that do not hold it.
   */
  static List<String> unweave(String folder, List<String> names) throws IOException {
    BcelWorld world = new BcelWorld(Ajc.class.getClassLoader(), new MessageHandler(), null);
    List<String> lost = new ArrayList<>();
    for (String name : names) {
      Path file = Path.of(folder, Paths.classFile(name));
      byte[] woven = Files.readAllBytes(file);
      WeaverStateInfo state =
          world.addSourceObjectType(Utility.makeJavaClass(name, woven), false).getWeaverState();
      if (state != null && state.isReweavable()) {
        Files.write(file, state.getUnwovenClassFileData(woven));
      } else if (state != null) {
        lost.add(name);
      }
    }
    return lost;
  }
}
