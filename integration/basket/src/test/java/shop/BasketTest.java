package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

/**
 * Pickglass reports two uses of {@code total} in {@code redeemVoucher} as missed: of its starting
 * value (a voucher on an empty basket), and of the value it wrote itself (a second voucher).
 */
public class BasketTest {
  @Test
  public void emptyBasketIsFree() {
    assertEquals(0, new Basket().centsDue());
  }

  @Test
  public void pricesAddUp() {
    Basket basket = new Basket();
    basket.add(300);
    basket.add(450);
    assertEquals(750, basket.centsDue());
  }

  @Test
  public void voucherLowersTheTotal() {
    Basket basket = new Basket();
    basket.add(800);
    basket.redeemVoucher();
    assertEquals(300, basket.centsDue());
  }

  @Test
  public void shoppingGoesOnAfterVoucher() {
    Basket basket = new Basket();
    basket.add(800);
    basket.redeemVoucher();
    basket.add(100);
    assertEquals(400, basket.centsDue());
  }
}
