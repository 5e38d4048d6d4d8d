import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordingFile;

/** Prints the class and line of each frame in a flight recording's stack traces, once. */
public class ThrownLines {
  public static void main(String[] arguments) throws IOException {
    Set<String> frames = new TreeSet<>();
    try (RecordingFile recording = new RecordingFile(Path.of(arguments[0]))) {
      while (recording.hasMoreEvents()) {
        RecordedStackTrace trace = recording.readEvent().getStackTrace();
        if (trace != null) {
          for (RecordedFrame frame : trace.getFrames()) {
            frames.add(frame.getMethod().getType().getName() + " " + frame.getLineNumber());
          }
        }
      }
    }
    frames.forEach(System.out::println);
  }
}
