package dev.pickglass.plugin;

import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The text of a {@code project.toml}, which describes one module to {@code pickglass.jar}. */
public final class ProjectFile {
  public static final String NAME = "project.toml";

  /** Begins the name of every build property that overrides a setting. */
  public static final String PROPERTY_PREFIX = "pickglass.";

  /** The folder of the aggregate, in that of the top module's reports. */
  public static final String AGGREGATE = "aggregate";

  /** A key that only {@code mutate} is given. */
  public static final String RUNNER_CLASSPATH = "runner-classpath";

  /** Where aspects are kept by convention, below a module's folder. */
  public static final List<String> ASPECT_ROOTS = List.of("src/main/aspect", "src/main/aspectj");

  public static final List<String> TEST_ASPECT_ROOTS =
      List.of("src/test/aspect", "src/test/aspectj");

  // The plugins act on `skip` themselves, and builds name the plugin's version `pickglass.version`.
  private static final Set<String> NOT_SETTINGS = Set.of("skip", "version");

  private static final String PROPERTIES_HEADER = "\n[properties]\n";

  private final StringBuilder keys = new StringBuilder();

  /** Adds what {@link #keys} gave. */
  public ProjectFile with(String more) {
    keys.append(more);
    return this;
  }

  /** Those that have been added, as text that can pass between class loaders. */
  public String keys() {
    return keys.toString();
  }

  public ProjectFile text(String key, String value) {
    keys.append(key).append(" = ").append(quote(value)).append('\n');
    return this;
  }

  /** The sources' encoding, by its canonical name: the jar does not know Java's aliases. */
  public ProjectFile encoding(String name) {
    try {
      return text("encoding", Charset.forName(name).name());
    } catch (IllegalArgumentException unknown) {
      // The compiler may run on another JDK. If the jar cannot read it either, the report says so.
      return text("encoding", name);
    }
  }

  public ProjectFile path(String key, File value) {
    return text(key, value.getAbsolutePath());
  }

  public ProjectFile paths(String key, Collection<File> values) {
    return texts(key, values.stream().map(File::getAbsolutePath).distinct().toList());
  }

  public ProjectFile texts(String key, List<String> values) {
    keys.append(key).append(" = [\n");
    for (String value : values) {
      keys.append("  ").append(quote(value)).append(",\n");
    }
    keys.append("]\n");
    return this;
  }

  /** Writes the file, with those of the build's properties that are settings. */
  public void write(Path file, Map<String, String> buildProperties) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, "format = 1\n" + keys + propertiesTable(buildProperties));
  }

  /** Gives a file that an earlier build wrote the properties of this one. */
  public static void replaceProperties(Path file, Map<String, String> buildProperties)
      throws IOException {
    String text = Files.readString(file);
    int table = text.indexOf(PROPERTIES_HEADER);
    String keys = table < 0 ? text : text.substring(0, table);
    Files.writeString(file, keys + propertiesTable(buildProperties));
  }

  /**
   * Whether {@code mutate} has run wherever these modules' tests did, and so is due on them all.
   */
  public static boolean areMutated(Collection<File> modules) throws IOException {
    boolean isAnyMutated = false;
    for (File module : modules) {
      String text = Files.readString(module.toPath());
      if (text.contains("\n" + RUNNER_CLASSPATH + " = ")) {
        isAnyMutated = true;
      } else if (!text.contains("\nrecords = [\n]")) {
        return false;
      }
    }
    return isAnyMutated;
  }

  /** Whether the text of a {@code project.toml} has this among its {@code sibling-classes}. */
  public static boolean hasSibling(String text, File sibling) {
    int start = text.indexOf("\nsibling-classes = [");
    return start >= 0
        && text.substring(start, text.indexOf("\n]", start))
            .contains(quote(sibling.getAbsolutePath()));
  }

  private static String propertiesTable(Map<String, String> buildProperties) {
    StringBuilder table = new StringBuilder(PROPERTIES_HEADER);
    for (Map.Entry<String, String> property : new TreeMap<>(buildProperties).entrySet()) {
      if (property.getKey().startsWith(PROPERTY_PREFIX)) {
        String key = property.getKey().substring(PROPERTY_PREFIX.length());
        if (!NOT_SETTINGS.contains(key)) {
          table.append(quote(key)).append(" = ").append(quote(property.getValue())).append('\n');
        }
      }
    }
    return table.toString();
  }

  /** A TOML basic string. */
  private static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (char character : text.toCharArray()) {
      if (character == '"' || character == '\\') {
        quoted.append('\\').append(character);
      } else if (Character.isISOControl(character)) {
        quoted.append(String.format("\\u%04X", (int) character));
      } else {
        quoted.append(character);
      }
    }
    return quoted.append('"').toString();
  }
}
