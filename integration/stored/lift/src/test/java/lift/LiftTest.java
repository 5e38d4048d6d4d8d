package lift;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;

class LiftTest {
  private final Lift lift = new Lift();

  @BeforeAll
  static void warm() {
    new Lift().trips();
  }

  @Test
  void rises() {
    assertEquals(4, lift.go(2));
  }

  @Test
  void shows() {
    lift.summon(1);
    assertEquals("étage 2", lift.sign());
  }

  @Test
  @Disabled
  void rests() {}
}
