package lift;

import org.junit.jupiter.api.Test;

/** Both tests fail. */
class FaultTest {
  @Test
  void violates() {
    Lift lift = new Lift();
    lift.go(1);
    lift.summon(1);
  }

  @Test
  void overflows() {
    overflows();
  }
}
