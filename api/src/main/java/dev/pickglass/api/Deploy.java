package dev.pickglass.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Deploys contracts while a test method runs. On a class, it does so for each test that the class
 * declares.
 *
 * <pre>
 * &#64;Test
 * &#64;Deploy("Login(userBox, passwordBox)")
 * void logsIn() { dialog.login(); }
 * </pre>
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface Deploy {
  /**
   * What follows {@code deploy} in a launch block, with semicolons between several. The arguments
   * are Java, and may read the test's fields and parameters.
   */
  String value();
}
