package depot.acceptance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import depot.Inventory;
import depot.Quantity;
import depot.stock.Shelf;
import org.junit.jupiter.api.Test;

class OrderTest {
  private final Inventory inventory = new Shelf();

  @Test
  void anOrderLowersTheStock() {
    inventory.put(new Quantity(5));
    assertTrue(inventory.take(new Quantity(2)));
    assertEquals(3, inventory.left().units());
  }

  @Test
  void anEmptyDepotRefuses() {
    assertFalse(inventory.take(new Quantity(1)));
  }
}
