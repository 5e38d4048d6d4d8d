package dev.pickglass.plugin;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Tells other builds that a module's records are still to be reported on. None waits for it: the
 * other may be a build that this one started.
 */
public final class BuildLock implements AutoCloseable {
  private FileChannel file;
  private boolean isAnothers;

  /** The flags for {@code prepare}, each after a space. The first call takes the lock, if it can. */
  public synchronized String flags(Path output) {
    if (file == null) {
      try {
        Path path = Files.createDirectories(output).resolve(".build");
        file = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        isAnothers = file.tryLock() == null;
      } catch (IOException | OverlappingFileLockException noLock) {
        // This JVM has it, or there are no locks here. Of any other cause the jar says more.
        return "";
      }
    }
    return isAnothers ? " --keep-records" : "";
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
