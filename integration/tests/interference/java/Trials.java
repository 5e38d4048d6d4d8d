package world;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;

/**
 * Runs sets of advice in given orders. Each line of the file has, with tabs between: a set; its
 * orders; and either nothing, to count the scripts under which they disagree, or a subject and the
 * inputs with which to print it for each order.
 */
public final class Trials {
  private static final int SCRIPTS = 300;

  private Trials() {}

  public static void main(String[] file) throws Exception {
    for (String line : Files.readAllLines(Path.of(file[0]))) {
      List<String> parts = List.of(line.split("\t"));
      String[] orders = parts.get(1).split(" ");
      if (parts.size() == 2) {
        System.out.println(disagreements(parts.get(0), orders));
        continue;
      }
      Map<String, String> inputs = new HashMap<>();
      for (int each = 3; each < parts.size(); each += 2) {
        inputs.put(parts.get(each), parts.get(each + 1));
      }
      String one = observe(parts.get(0), orders[0], inputs::get).get(parts.get(2));
      System.out.println(
          one + "\t" + observe(parts.get(0), orders[1], inputs::get).get(parts.get(2)));
    }
  }

  private static int disagreements(String set, String[] orders) throws Exception {
    Random random = new Random(1);
    int count = 0;
    for (int trial = 0; trial < SCRIPTS; trial++) {
      Map<String, String> inputs = new HashMap<>();
      Set<Map<String, String>> results = new HashSet<>();
      for (String order : orders) {
        results.add(
            observe(set, order, name -> inputs.computeIfAbsent(name, it -> any(it, random))));
      }
      count += results.size() > 1 ? 1 : 0;
    }
    return count;
  }

  private static String any(String name, Random random) {
    if (name.endsWith("throws") || name.startsWith("target.on")) {
      return "" + random.nextBoolean();
    } else if (name.startsWith("exception")) {
      return List.of("IllegalStateException", "RuntimeException", "Error").get(random.nextInt(3));
    } else if (name.equals("args[1]")) {
      return List.of("a", "A", "b").get(random.nextInt(3));
    }
    return "" + (random.nextInt(10) - 3);
  }

  /** A woven order has a package of its own. Spring is given the aspects in their order. */
  private static Map<String, String> observe(
      String set, String order, Function<String, String> script) throws Exception {
    boolean isWoven = !Boolean.getBoolean("spring");
    World target = (World) make(isWoven ? set + "o" + order + ".Base" : set + ".Base");
    return target.observe(isWoven ? target : proxy(set, order, target), script);
  }

  private static final Map<String, Object> FACTORIES = new HashMap<>();

  private static World proxy(String set, String order, World target) throws Exception {
    Class<?> type = Class.forName("org.springframework.aop.aspectj.annotation.AspectJProxyFactory");
    Object factory = FACTORIES.get(set + " " + order);
    if (factory == null) {
      factory = type.getConstructor(Object.class).newInstance(target);
      for (char aspect : order.toCharArray()) {
        type.getMethod("addAspect", Object.class).invoke(factory, make(set + ".A" + aspect));
      }
      // The factory exposes the invocation anew for each aspect, and a context only once.
      Object[] advisors = (Object[]) type.getMethod("getAdvisors").invoke(factory);
      for (int each = advisors.length - 1; each > 0; each--) {
        if (advisors[each] == advisors[0]) {
          type.getMethod("removeAdvisor", int.class).invoke(factory, each);
        }
      }
      FACTORIES.put(set + " " + order, factory);
    }
    type.getMethod("setTarget", Object.class).invoke(factory, target);
    return (World) type.getMethod("getProxy").invoke(factory);
  }

  private static Object make(String name) throws Exception {
    var constructor = Class.forName(name).getDeclaredConstructor();
    constructor.setAccessible(true);
    return constructor.newInstance();
  }
}
