package app;

/** Gives the user three attempts. */
public class LoginDialog {
  private final TextBox userBox;
  private final TextBox passwordBox;
  private final Authority authority;

  public LoginDialog(TextBox userBox, TextBox passwordBox, Authority authority) {
    this.userBox = userBox;
    this.passwordBox = passwordBox;
    this.authority = authority;
  }

  public boolean login() {
    boolean ok = false;
    for (int attempt = 0; attempt < 3 && !ok; attempt++) {
      String user = userBox.getText();
      String password = passwordBox.getText();
      ok = authority.verify(user, password);
    }
    return ok;
  }
}
