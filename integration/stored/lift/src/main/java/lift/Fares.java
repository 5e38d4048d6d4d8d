package lift;

import org.springframework.cache.annotation.Cacheable;

public class Fares {
  @Cacheable("fares")
  public int single() {
    return 2;
  }

  public int both() {
    return 2 * single();
  }
}
