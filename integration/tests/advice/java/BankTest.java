package bank;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.reflect.Proxy;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;

class BankTest {
  private final ConfigurableApplicationContext context = Bank.open();
  private final Accounts accounts = context.getBean(Accounts.class);
  private final Services services = context.getBean(Services.class);
  private final Audit audit = context.getBean(Audit.class);

  @AfterEach
  void close() {
    assertNotEquals(Boolean.getBoolean("subclasses"), Proxy.isProxyClass(accounts.getClass()));
    context.close();
  }

  @Test
  void pays() {
    accounts.pay(5);
    assertEquals(1, audit.entries());
  }

  @Test
  void caps() {
    accounts.pay(500);
    assertEquals(0, accounts.find("total"));
  }

  @Test
  void fails() {
    assertThrows(IllegalArgumentException.class, () -> accounts.pay(-1));
  }

  @Test
  void settles() {
    accounts.settle();
    assertEquals(0, audit.entries());
  }

  @Test
  void alone() {
    Ledger ledger = new Ledger();
    ledger.settle();
    ledger.freeze();
  }

  @Test
  void proxied() throws Exception {
    assertEquals(1, services.book());
    assertEquals(services.rate(), services.rate());
    assertNotEquals(Thread.currentThread(), services.mail().get());
    assertEquals(2, services.dial());
  }

  @Test
  void direct() {
    services.all();
  }
}
