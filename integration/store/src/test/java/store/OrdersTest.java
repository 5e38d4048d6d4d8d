package store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest
class OrdersTest {
  @Autowired private Orders orders;
  @Autowired private Audit audit;

  @BeforeEach
  void clear() {
    orders.cancelOrders();
    audit.entries().clear();
  }

  @Test
  void anOrderIsPricedAndAudited() {
    assertThat(orders.place("tea", 2)).isEqualTo(6);
    assertThat(audit.entries()).containsExactly("tea");
  }

  @Test
  void anUnknownItemIsRolledBack() {
    assertThatIllegalArgumentException().isThrownBy(() -> orders.place("gold", 1));
    assertThat(orders.count()).isZero();
  }

  @Test
  void aLargeOrderIsRefused() {
    assertThatIllegalArgumentException().isThrownBy(() -> orders.place("tea", 11));
  }

  @Test
  void severalItemsAddUp() {
    assertThat(orders.placeEach(List.of("tea", "cake", "tea"))).isEqualTo(11);
  }
}
