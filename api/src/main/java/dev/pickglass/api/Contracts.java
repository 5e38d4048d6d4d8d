package dev.pickglass.api;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Objects;

/**
 * Deploys a contract on the current thread.
 *
 * <pre>{@code
 * try (Deployment login = Contracts.deploy("Login", userBox, passwordBox)) {
 *   dialog.login();
 * }
 * }</pre>
 */
public final class Contracts {
  /** Null without the agent. */
  private static final Method DEPLOY = findRuntime();

  private Contracts() {}

  /**
   * Deploys the contract with this title, for one scenario.
   *
   * @param arguments one for each parameter. Any further ones bind the other participants, from the
   *     left
   * @throws IllegalArgumentException if there is no such contract, or the arguments do not fit it
   */
  public static Deployment deploy(String name, Object... arguments) {
    return named(name).deploy(arguments);
  }

  /** Starts a deployment that names its coverage policy or its context. */
  public static Site named(String name) {
    return new Site(Objects.requireNonNull(name, "name"), null, null);
  }

  /** A contract, with how to count what its deployments cover. It never changes. */
  public static final class Site {
    private final String name;
    private final String policy;
    private final String context;

    private Site(String name, String policy, String context) {
      this.name = name;
      this.policy = policy;
      this.context = context;
    }

    /** Takes {@code off}, or the name in a {@code <<policy>>} note. */
    public Site policy(String policyName) {
      return new Site(name, Objects.requireNonNull(policyName, "policyName"), context);
    }

    /** Takes the place of the default context, which is the method that deploys. */
    public Site context(String contextName) {
      return new Site(name, policy, Objects.requireNonNull(contextName, "contextName"));
    }

    /** As {@link Contracts#deploy}. */
    public Deployment deploy(Object... arguments) {
      // Java passes a lone null for the array itself.
      Object[] given = arguments == null ? new Object[1] : arguments;
      try {
        return new Deployment(
            DEPLOY == null ? null : (Runnable) DEPLOY.invoke(null, name, policy, context, given));
      } catch (InvocationTargetException failure) {
        if (failure.getCause() instanceof Error) {
          throw (Error) failure.getCause();
        }
        throw (RuntimeException) failure.getCause();
      } catch (IllegalAccessException failure) {
        throw new IllegalStateException("the Pickglass agent cannot be reached", failure);
      }
    }
  }

  private static Method findRuntime() {
    try {
      Class<?> runtime = Class.forName("java.lang.PickglassContracts", false, null);
      return runtime.getMethod("deploy", String.class, String.class, String.class, Object[].class);
    } catch (ClassNotFoundException noAgent) {
      return null;
    } catch (NoSuchMethodException failure) {
      throw new IllegalStateException("use one version of pickglass-api and of Pickglass", failure);
    }
  }
}
