package lift;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.cache.annotation.AnnotationCacheOperationSource;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.cache.interceptor.BeanFactoryCacheOperationSourceAdvisor;
import org.springframework.cache.interceptor.CacheInterceptor;

class FaresTest {
  @Test
  void goesPastTheProxy() {
    CacheInterceptor cache = new CacheInterceptor();
    cache.setCacheOperationSource(new AnnotationCacheOperationSource());
    cache.setCacheManager(new ConcurrentMapCacheManager());
    cache.afterSingletonsInstantiated();
    BeanFactoryCacheOperationSourceAdvisor advisor = new BeanFactoryCacheOperationSourceAdvisor();
    advisor.setCacheOperationSource(cache.getCacheOperationSource());
    advisor.setAdvice(cache);
    ProxyFactory factory = new ProxyFactory(new Fares());
    factory.addAdvisor(advisor);
    Fares fares = (Fares) factory.getProxy();
    assertEquals(2, fares.single());
    assertEquals(4, fares.both());
  }
}
