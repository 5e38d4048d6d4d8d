package dev.pickglass.plugin;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/**
 * Tells other builds that a module's records are still to be reported on. None waits for it: the
 * other may be a build that this one started.
 */
public final class BuildLock implements AutoCloseable {
  private FileChannel file;
  private boolean isAnothers;

  /**
   * The flags for {@code prepare}, each after a space. The first call takes the lock, if it can.
   */
  public synchronized String flags(Path output) {
    if (file == null) {
      try {
        Path path = Files.createDirectories(output).resolve(".build");
        file = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        // The locked byte lies past the file's end, so that the others can leave their mark.
        isAnothers = file.tryLock(Integer.MAX_VALUE, 1, false) == null;
        if (isAnothers) {
          file.write(ByteBuffer.allocate(1));
        } else {
          file.truncate(0);
        }
      } catch (IOException | OverlappingFileLockException noLock) {
        // This JVM has it, or there are no locks here. Of any other cause the jar says more.
        return "";
      }
    }
    return isAnothers ? " --keep-records" : "";
  }

  /** What to tell the user, if another build has come since this one took the lock. */
  public synchronized Optional<String> warning() {
    try {
      if (isAnothers || file == null || !file.isOpen() || file.size() == 0) {
        return Optional.empty();
      }
    } catch (IOException unknown) {
      return Optional.empty();
    }
    return Optional.of(
        "Another build has been at work in this folder, so the Pickglass report may count its"
            + " tests, or lack some of this one's.");
  }

  @Override
  public synchronized void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException ignored) {
      // The lock goes with the process.
    }
  }
}
