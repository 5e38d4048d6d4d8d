package app;

import java.util.Map;

/** Knows each user's password. */
public class Authority {
  private final Map<String, String> passwords;

  public Authority(Map<String, String> passwords) {
    this.passwords = passwords;
  }

  public boolean verify(String user, String password) {
    return password.equals(passwords.get(user));
  }
}
