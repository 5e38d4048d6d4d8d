package lift;

public class Lift {
  private final Door door = new Door();
  private int floor;
  private int trips;

  public int go(int to) {
    if (to != floor) {
      door.close();
      trips++;
    }
    floor = to;
    return floor;
  }

  /*@launch {{ deploy Trip(this); }} */
  public void summon(int to) {
    go(to);
  }

  public int trips() {
    return trips;
  }

  public String sign() {
    return Sign.of(floor);
  }
}
