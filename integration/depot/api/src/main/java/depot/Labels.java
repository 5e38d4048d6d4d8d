package depot;

/** No test loads it, and it still counts. */
public final class Labels {
  private Labels() {}

  public static String of(Quantity quantity) {
    return quantity.units() + " units"; // label
  }
}
