package app;

/** Gives what the user types, one entry for each attempt. */
public interface TextBox {
  String getText();
}
