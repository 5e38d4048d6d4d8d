package kettle;

/** What a kettle is doing. */
public enum Status {
  OFF,
  ON,
  HEATING,
  HOT
}
