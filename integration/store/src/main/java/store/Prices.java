package store;

import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;

@Service
public class Prices {
  @Cacheable("prices")
  public int of(String item) {
    return switch (item) {
      case "tea" -> 3;
      case "cake" -> 5;
      default -> throw new IllegalArgumentException(item + " is not for sale");
    };
  }
}
