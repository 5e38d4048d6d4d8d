package depot.stock;

import depot.Inventory;
import depot.Quantity;

/** Its own module tests {@link #put}, and leaves {@link #take} to the acceptance tests. */
public class Shelf implements Inventory {
  private Quantity held = new Quantity(0); // empty
  private int refusals;

  @Override
  public void put(Quantity delivered) {
    held = held.plus(delivered); // put
  }

  @Override
  public boolean take(Quantity wanted) {
    if (wanted.units() > held.units()) { // compare
      refusals++; // count
      return false; // refuse
    }
    held = held.minus(wanted); // take
    return true; // grant
  }

  @Override
  public Quantity left() {
    return held; // left
  }
}
