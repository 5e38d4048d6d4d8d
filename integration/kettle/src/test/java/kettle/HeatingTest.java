package kettle;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class HeatingTest {
  @Test
  void newKettleIsCold() {
    assertEquals(0, new Kettle(4).readTemperature());
  }

  @Test
  void temperatureReadsAsItWasSet() {
    Kettle kettle = new Kettle(4);
    kettle.setTemperature(60);
    assertEquals(60, kettle.readTemperature());
  }

  @Test
  void coldWaterIsHeated() {
    assertEquals(Status.HEATING, new Kettle(4, 2).getStatus());
  }

  @Test
  void boilingWaterIsHot() {
    assertEquals(Status.HOT, boilingKettle().getStatus());
  }

  @Test
  void heatingResumesOnceTheWaterCools() {
    Kettle kettle = boilingKettle();
    kettle.setTemperature(99);
    kettle.addWater(1);
    assertEquals(Status.HEATING, kettle.getStatus());
  }

  @Test
  void emptyKettleIsOff() {
    assertEquals(Status.OFF, new Kettle(4).getStatus());
  }

  @Test
  void kettleWithNoRoomForWaterIsOff() {
    assertEquals(Status.OFF, new Kettle(0, 1).getStatus());
  }

  @Test
  void pouringTheLastBoilingCupSwitchesOff() {
    Kettle kettle = boilingKettle();
    kettle.pourWater(2);
    assertEquals(Status.OFF, kettle.getStatus());
  }

  @Test
  void switchedOffKettleStaysOffWhenRefilled() {
    Kettle kettle = new Kettle(4);
    kettle.addWater(1);
    assertEquals(Status.OFF, kettle.getStatus());
  }

  @Test
  void switchedOffKettleStaysOffWhenTipped() {
    Kettle kettle = new Kettle(4);
    kettle.pourWater(1);
    assertEquals(Status.OFF, kettle.getStatus());
  }

  /** Two cups at boiling point. The kettle notices its temperature when the water level changes. */
  private static Kettle boilingKettle() {
    Kettle kettle = new Kettle(4, 1);
    kettle.setTemperature(100);
    kettle.addWater(1);
    return kettle;
  }
}
