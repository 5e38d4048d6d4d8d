package dev.pickglass;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Gets the native library out of the jar and into this JVM. */
final class NativeLibrary {
  /** An environment variable, because it must reach every JVM that a build forks. */
  private static final String SETTING = "PICKGLASS_CACHE";

  private final ZipFile jar;
  private final ZipEntry entry;
  private final String fileName;
  private final List<String> failures = new ArrayList<>();

  private NativeLibrary(ZipFile jar) {
    this.jar = jar;
    String platform = platform();
    String library = System.mapLibraryName("pickglass");
    entry = jar.getEntry("native/" + platform + "/" + library);
    if (entry == null) {
      throw new UnsupportedOperationException(
          "this pickglass.jar has no native library for " + platform);
    }
    fileName = Long.toHexString(entry.getCrc()) + "-" + entry.getSize() + "-" + library;
  }

  /** Tries the cache, then the temporary folder, then {@code lastResort}. */
  static void load(ZipFile jar, File lastResort) {
    NativeLibrary library = new NativeLibrary(jar);
    try {
      if (library.loadCached(cache())
          || library.loadOnce(new File(System.getProperty("java.io.tmpdir")))
          || library.loadOnce(lastResort)) {
        return;
      }
    } catch (IllegalCallerException denied) {
      throw new UnsupportedOperationException(
          "this JVM denies Pickglass native access: add --enable-native-access=ALL-UNNAMED",
          denied);
    }
    throw new UnsupportedOperationException(
        "Pickglass cannot load its native library ("
            + String.join("; ", library.failures)
            + "); "
            + remedy());
  }

  private static String remedy() {
    return usesMusl()
        ? "this JVM uses musl, as on Alpine Linux, and a library built for glibc needs glibc"
        : "set the environment variable "
            + SETTING
            + " to a writable folder that is not mounted noexec";
  }

  private static boolean usesMusl() {
    try {
      return Files.readString(Path.of("/proc/self/maps"), StandardCharsets.ISO_8859_1)
          .contains("/ld-musl-");
    } catch (IOException notLinux) {
      return false;
    }
  }

  /** In the words of Rust's {@code std::env::consts}, by which the jar is laid out. */
  private static String platform() {
    String processor = System.getProperty("os.arch");
    return system()
        + "-"
        + switch (processor) {
          case "amd64" -> "x86_64";
          case "arm64" -> "aarch64";
          default -> processor;
        };
  }

  private static String system() {
    String name = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    if (name.startsWith("mac") || name.equals("darwin")) {
      return "macos";
    }
    return name.startsWith("windows") ? "windows" : name;
  }

  private static File cache() {
    String chosen = System.getenv(SETTING);
    if (chosen != null && !chosen.isEmpty()) {
      return new File(chosen).getAbsoluteFile();
    }
    String system = system();
    String caches = System.getenv(system.equals("windows") ? "LOCALAPPDATA" : "XDG_CACHE_HOME");
    if (caches != null && !caches.isEmpty()) {
      return new File(caches, "pickglass");
    }
    String usual = system.equals("macos") ? "Library/Caches/pickglass" : ".cache/pickglass";
    return new File(System.getProperty("user.home"), usual);
  }

  private boolean loadCached(File folder) {
    // A user with no entry in the password file has the home "?".
    if (!folder.isAbsolute()) {
      return false;
    }
    File file = new File(folder, fileName);
    try {
      if (file.length() != entry.getSize()) {
        folder.mkdirs();
        // Renaming is atomic, so a JVM that starts meanwhile sees the whole file or none.
        File partial = File.createTempFile("pickglass", ".partial", folder);
        try {
          extract(partial);
          Files.move(partial.toPath(), file.toPath(), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException failure) {
          // Windows does not replace a library that another JVM has put there and loaded.
          if (file.length() != entry.getSize()) {
            throw failure;
          }
        } finally {
          partial.delete();
        }
      }
      System.load(file.getPath());
      return true;
    } catch (IOException | UnsatisfiedLinkError failure) {
      return failed(folder, failure);
    }
  }

  /** Others may be able to write to {@code parent}, so nothing that is already there is used. */
  private boolean loadOnce(File parent) {
    try {
      Path folder = Files.createTempDirectory(parent.toPath(), "pickglass");
      File file = folder.resolve(fileName).toFile();
      try {
        extract(file);
        System.load(file.getAbsolutePath());
        return true;
      } finally {
        file.delete();
        folder.toFile().delete();
      }
    } catch (IOException | UnsatisfiedLinkError failure) {
      return failed(parent, failure);
    }
  }

  private void extract(File file) throws IOException {
    try (InputStream in = jar.getInputStream(entry);
        OutputStream out = new FileOutputStream(file)) {
      in.transferTo(out);
    }
  }

  private boolean failed(File folder, Throwable failure) {
    failures.add("in " + folder + ": " + failure);
    return false;
  }
}
