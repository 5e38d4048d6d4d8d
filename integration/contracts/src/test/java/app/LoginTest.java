package app;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.pickglass.api.Contracts;
import dev.pickglass.api.Deploy;
import dev.pickglass.api.Deployment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LoginTest {
  private final Deque<String> typed = new ArrayDeque<>();
  private final TextBox userBox = () -> "ada";
  private final TextBox passwordBox = () -> typed.isEmpty() ? "" : typed.remove();
  private final LoginDialog dialog =
      new LoginDialog(userBox, passwordBox, new Authority(Map.of("ada", "engine")));

  @Test
  @Deploy("Login(userBox, passwordBox)")
  void acceptsTheSecondAttempt() {
    typed.addAll(List.of("loom", "engine", "engine"));
    assertTrue(dialog.login());
  }

  @Test
  void refusesAStranger() {
    try (Deployment login = Contracts.deploy("Login", userBox, passwordBox)) {
      assertFalse(dialog.login());
    }
  }
}
