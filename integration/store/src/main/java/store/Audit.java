package store;

import java.util.ArrayList;
import java.util.List;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.AfterReturning;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.aspectj.lang.annotation.Before;
import org.springframework.stereotype.Component;

@Aspect
@Component
public class Audit {
  private final List<String> entries = new ArrayList<>();

  @Around("execution(* store.Orders.place(..)) && args(*, quantity)")
  public Object limit(ProceedingJoinPoint order, int quantity) throws Throwable {
    if (quantity > 10) {
      throw new IllegalArgumentException("too many");
    }
    return order.proceed();
  }

  @AfterReturning("execution(* store.Orders.place(..)) && args(item, *)")
  public void placed(String item) {
    entries.add(item);
  }

  /** The second fault: the method has been renamed since. */
  @Before("execution(* store.Orders.cancel())")
  public void cancelled() {
    entries.add("cancelled");
  }

  List<String> entries() {
    return entries;
  }
}
