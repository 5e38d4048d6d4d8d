package kernel;

/** Many calls to tiny methods, branches on characters, and strings built and cut. */
final class Tokenizer {
  enum Kind {
    WORD,
    NUMBER,
    TEXT,
    SYMBOL,
    END
  }

  private final String source;
  private int position;
  private String word;
  private long number;

  Tokenizer(String source) {
    this.source = source;
  }

  Kind next() {
    while (peek() == ' ' || peek() == '\n') {
      take();
    }
    if (position == source.length()) {
      return Kind.END;
    }
    if (Character.isLetter(peek())) {
      return readWord();
    }
    if (isDigit(peek())) {
      return readNumber();
    }
    return take() == '"' ? readText() : Kind.SYMBOL;
  }

  String word() {
    return word;
  }

  long number() {
    return number;
  }

  private Kind readWord() {
    int start = position;
    while (Character.isLetterOrDigit(peek())) {
      take();
    }
    word = source.substring(start, position);
    return Kind.WORD;
  }

  private Kind readNumber() {
    number = 0;
    while (isDigit(peek())) {
      number = 10 * number + take() - '0';
    }
    return Kind.NUMBER;
  }

  private Kind readText() {
    StringBuilder text = new StringBuilder();
    for (char next = take(); next != '"'; next = take()) {
      text.append(next == '\\' ? take() : next);
    }
    word = text.toString();
    return Kind.TEXT;
  }

  private char peek() {
    return position < source.length() ? source.charAt(position) : 0;
  }

  private char take() {
    return source.charAt(position++);
  }

  private static boolean isDigit(char character) {
    return character >= '0' && character <= '9';
  }
}
