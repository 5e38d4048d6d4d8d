package kettle;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class WaterLevelTest {
  @Test
  void newKettleIsEmpty() {
    Kettle kettle = new Kettle(4);
    assertEquals(0, kettle.getWaterAmount());
    assertEquals(4, kettle.getSize());
  }

  @Test
  void kettleCanStartWithWater() {
    Kettle kettle = new Kettle(4, 3);
    assertEquals(3, kettle.getWaterAmount());
    assertEquals(4, kettle.getSize());
  }

  @Test
  void addedWaterAddsUp() {
    Kettle kettle = new Kettle(4);
    kettle.addWater(1);
    kettle.addWater(2);
    assertEquals(3, kettle.getWaterAmount());
  }

  @Test
  void eachPourTakesWaterOut() {
    Kettle kettle = new Kettle(4, 4);
    kettle.pourWater(1);
    kettle.pourWater(2);
    assertEquals(1, kettle.getWaterAmount());
  }

  @Test
  void pouredWaterCanBeReplaced() {
    Kettle kettle = new Kettle(4, 4);
    kettle.pourWater(3);
    kettle.addWater(2);
    assertEquals(3, kettle.getWaterAmount());
  }

  @Test
  void pouringNothingLeavesNewKettleEmpty() {
    Kettle kettle = new Kettle(4);
    kettle.pourWater(0);
    assertEquals(0, kettle.getWaterAmount());
  }

  @Test
  void overfillingStopsAtTheBrim() {
    Kettle kettle = new Kettle(4);
    kettle.addWater(5);
    assertEquals(4, kettle.getWaterAmount());
  }

  @Test
  void addingNothingLeavesOverfilledKettleFull() {
    Kettle kettle = new Kettle(4, 5);
    kettle.addWater(0);
    assertEquals(4, kettle.getWaterAmount());
  }

  @Test
  void overfilledKettlePoursFromTheBrim() {
    Kettle kettle = new Kettle(4, 9);
    kettle.pourWater(1);
    assertEquals(3, kettle.getWaterAmount());
  }

  @Test
  void pouringTooMuchDrainsTheKettle() {
    Kettle kettle = new Kettle(4, 2);
    kettle.pourWater(3);
    assertEquals(0, kettle.getWaterAmount());
  }

  @Test
  void pouringNothingLeavesDrainedKettleEmpty() {
    Kettle kettle = new Kettle(4, 2);
    kettle.pourWater(3);
    kettle.pourWater(0);
    assertEquals(0, kettle.getWaterAmount());
  }

  @Test
  void drainedKettleRefillsFromEmpty() {
    Kettle kettle = new Kettle(4, 2);
    kettle.pourWater(3);
    kettle.addWater(1);
    assertEquals(1, kettle.getWaterAmount());
  }
}
