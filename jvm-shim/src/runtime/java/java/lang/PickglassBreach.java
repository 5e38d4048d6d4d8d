package java.lang;

/** A violation on its way out of a monitor. It never reaches the program. */
final class PickglassBreach extends RuntimeException {
  private static final long serialVersionUID = 1;

  final String contract;
  final String file;
  final int line;
  final String expected;
  final String happened;

  /** Whether something ended with a message due. */
  boolean isEarlyEnd;

  PickglassBreach(PickglassContract contract, int line, String expected, String happened) {
    this(contract.name, contract.file, line, expected, happened, null);
  }

  PickglassBreach(
      String contract, String file, int line, String expected, String happened, Throwable cause) {
    super(happened, cause, false, false);
    this.contract = contract;
    this.file = file;
    this.line = line;
    this.expected = expected;
    this.happened = happened;
  }
}
