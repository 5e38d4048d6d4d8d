package depot;

/** This module has no tests. Those of the other two check all but {@link #inDozens}. */
public final class Quantity {
  private final int units;

  public Quantity(int units) {
    this.units = units; // keep
  }

  public Quantity plus(Quantity more) {
    return new Quantity(units + more.units); // plus
  }

  public Quantity minus(Quantity less) {
    return new Quantity(units - less.units); // minus
  }

  public int units() {
    return units; // units
  }

  public int inDozens() {
    return units / 12; // dozens
  }
}
