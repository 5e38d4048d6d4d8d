package depot.stock;

import static org.junit.jupiter.api.Assertions.assertEquals;

import depot.Quantity;
import org.junit.jupiter.api.Test;

class ShelfTest {
  @Test
  void deliveriesAddUp() {
    Shelf shelf = new Shelf();
    shelf.put(new Quantity(3));
    shelf.put(new Quantity(4));
    assertEquals(7, shelf.left().units());
  }
}
