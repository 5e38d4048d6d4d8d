package store;

import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
public class Orders {
  private final JdbcTemplate database;
  private final Prices prices;

  public Orders(JdbcTemplate database, Prices prices) {
    this.database = database;
    this.prices = prices;
  }

  @Transactional
  public int place(String item, int quantity) {
    database.update("insert into orders values (?, ?)", item, quantity);
    return quantity * prices.of(item);
  }

  /** The first fault: these orders get no transaction, no limit and no entry in the audit. */
  public int placeEach(List<String> items) {
    int total = 0;
    for (String item : items) {
      total += place(item, 1); // past the proxy
    }
    return total;
  }

  public void cancelOrders() {
    database.update("delete from orders");
  }

  public int count() {
    return database.queryForObject("select count(*) from orders", Integer.class);
  }
}
