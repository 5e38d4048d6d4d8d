package corners;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.aopalliance.intercept.MethodInterceptor;
import org.mockito.Mockito;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.DefaultBeanFactoryPointcutAdvisor;
import org.springframework.aop.support.NameMatchMethodPointcut;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.transaction.interceptor.NameMatchTransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionInterceptor;

/** Uses proxies in the less usual ways, and prints what would show that they were being watched. */
class Corners {
  public static void main(String[] arguments) {
    try (var context = new AnnotationConfigApplicationContext()) {
      context.register(Watch.Beans.class);
      boolean isSpied = arguments.length > 0;
      context.registerBean(Safe.class, () -> isSpied ? Mockito.spy(new Safe()) : new Safe());
      context.refresh();
      context.getBean(Safe.class).open();
      context.getBean(Safe.class).toString();

      ProxyFactory outer = new ProxyFactory(context.getBean(Watch.Door.class));
      outer.setProxyTargetClass(true);
      outer.addAdvice(new Stamp());
      ((Watch.Door) outer.getProxy()).shut();
    } // closing
    repository();
    lazyAdvice();
    countingPointcut();
  }

  private static void repository() {
    TransactionInterceptor transactions = new TransactionInterceptor();
    transactions.setTransactionAttributeSource(new NameMatchTransactionAttributeSource());
    MethodInterceptor queries =
        call -> {
          Object proxy = ((ProxyMethodInvocation) call).getProxy();
          Method method = call.getMethod();
          return method.isDefault() ? InvocationHandler.invokeDefault(proxy, method) : 0;
        };
    ProxyFactory factory = new ProxyFactory(Catalogue.class, new Stamp());
    factory.setTarget(new Object());
    factory.addAdvice(transactions);
    factory.addAdvice(queries);
    System.out.println(((Catalogue) factory.getProxy()).isEmpty());
  }

  private static void lazyAdvice() {
    DefaultListableBeanFactory beans = new DefaultListableBeanFactory();
    beans.registerBeanDefinition("stamp", new RootBeanDefinition(Stamp.class));
    NameMatchMethodPointcut pointcut = new NameMatchMethodPointcut();
    pointcut.setMappedName("clear");
    DefaultBeanFactoryPointcutAdvisor advisor = new DefaultBeanFactoryPointcutAdvisor();
    advisor.setAdviceBeanName("stamp");
    advisor.setBeanFactory(beans);
    advisor.setPointcut(pointcut);
    ProxyFactory factory = new ProxyFactory(new ArrayList<>());
    factory.addAdvisor(advisor);
    ((List<?>) factory.getProxy()).size();
    System.out.println(Stamp.made + " made");
  }

  private static void countingPointcut() {
    ProxyFactory factory = new ProxyFactory(new ArrayList<>());
    factory.addAdvisor(
        new StaticMethodMatcherPointcutAdvisor(new Stamp()) {
          @Override
          public boolean matches(Method method, Class<?> target) {
            System.out.println("asked of " + method.getName());
            return false;
          }
        });
    ((List<?>) factory.getProxy()).size();
  }
}
