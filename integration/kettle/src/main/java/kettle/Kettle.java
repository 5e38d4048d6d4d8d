package kettle;

/**
 * An electric kettle that only counts water. Its limits, its heating and its cut-out are aspects.
 *
 * <p>A comment such as {@code K7} is the label of a def or use in {@code associations.tsv}.
 */
public class Kettle {
  int waterAmount;
  int size;
  Status status;

  /** An empty kettle that holds {@code size} cups. */
  public Kettle(int size) {
    this.size = size; // K6
    waterAmount = 0; // K7
    status = Status.ON; // K8
  }

  /** A kettle that holds {@code size} cups, into which {@code cups} are poured at once. */
  public Kettle(int size, int cups) {
    this.size = size; // K11
    waterAmount = 0; // K12
    status = Status.ON; // K13
    addWater(cups);
  }

  public void addWater(int cups) {
    waterAmount += cups; // K17
  }

  public void pourWater(int cups) {
    waterAmount -= cups; // K20
  }

  public int getWaterAmount() {
    return waterAmount; // K22
  }

  public int getSize() {
    return size; // K23
  }

  public Status getStatus() {
    return status; // K24
  }
}
