package dev.pickglass.worker;

import java.io.IOException;
import java.util.List;

/**
 * Compiles, weaves and matches with the project's own tools. It runs none of the project's code.
 */
public final class Builder {
  /** Tells at which shadows a primitive pointcut matches. */
  interface Table {
    /** The internal name of each shadow's class. */
    List<String> owners();

    /** For each shadow 0, 1 or a question mark. Throws if it cannot resolve the pointcut. */
    String match(String pointcut, String aspect, boolean isQuoted, List<String> imports)
        throws Exception;
  }

  private Table table;

  private Builder() {}

  public static void main(String[] none) throws IOException {
    Connection.serve(new Builder()::answer);
  }

  private List<String> answer(String verb, List<String> arguments) throws Exception {
    if (verb.equals("drop-table")) {
      table = null;
      return List.of();
    }
    String first = arguments.get(0);
    List<String> rest = arguments.subList(1, arguments.size());
    return switch (verb) {
      case "ajc" -> Ajc.run(arguments);
      case "javac" -> Javac.run(arguments);
      case "unweave" -> Ajc.unweave(first, rest);
      case "load-time" -> LoadTimeWeaver.weave(first, rest.get(0), rest.subList(1, rest.size()));
      case "advisors" -> SpringAspects.check(first, rest.get(0), rest.subList(1, rest.size()));
      case "shadows" -> {
        table = new ShadowTable(first, rest.get(0), rest.subList(1, rest.size()));
        yield table.owners();
      }
      case "methods" -> {
        table = new MethodTable(first, rest);
        yield table.owners();
      }
      case "match" -> match(first, rest);
      default -> throw new IllegalArgumentException(verb);
    };
  }

  private List<String> match(String pointcut, List<String> scope) {
    try {
      return List.of(
          table.match(
              pointcut,
              scope.get(0),
              Boolean.parseBoolean(scope.get(1)),
              scope.subList(2, scope.size())));
    } catch (Exception | LinkageError unresolved) {
      // With no answer, the compiler and the weaver decide.
      return List.of();
    }
  }
}
