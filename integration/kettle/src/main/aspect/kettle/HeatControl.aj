package kettle;

/** Gives a kettle a temperature, heats it until it boils, and keeps its water within bounds. */
public aspect HeatControl {
  private static final int BOILING = 100;

  public int Kettle.temperature; // H2

  pointcut creating(Kettle kettle): execution(Kettle.new(..)) && target(kettle);

  pointcut pouring(Kettle kettle): execution(void Kettle.pourWater(int)) && target(kettle);

  pointcut adding(Kettle kettle): execution(void Kettle.addWater(int)) && target(kettle);

  pointcut changing(Kettle kettle): creating(kettle) || pouring(kettle) || adding(kettle);

  // Declared before the around advice, so it runs inside it: only when that advice proceeds.
  after(Kettle kettle): changing(kettle) {
    if (kettle.status != Status.OFF) { // H8
      if (kettle.temperature >= BOILING) { // H9
        kettle.status = Status.HOT; // H10
      } else {
        kettle.status = Status.HEATING; // H12
      }
    }
  }

  void around(Kettle kettle, int cups): pouring(kettle) && args(cups) {
    if (cups > kettle.waterAmount) { // H17
      kettle.waterAmount = 0; // H18
    } else {
      proceed(kettle, cups);
    }
  }

  void around(Kettle kettle, int cups): adding(kettle) && args(cups) {
    if (kettle.waterAmount + cups > kettle.size) { // H24
      kettle.waterAmount = kettle.size; // H25
    } else {
      proceed(kettle, cups);
    }
  }

  public int Kettle.readTemperature() {
    return temperature; // H30
  }

  public void Kettle.setTemperature(int degrees) {
    temperature = degrees; // H33
  }
}
