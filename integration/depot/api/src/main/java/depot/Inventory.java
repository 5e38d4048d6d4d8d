package depot;

public interface Inventory {
  void put(Quantity delivered);

  boolean take(Quantity wanted);

  Quantity left();
}
