package lift;

/** The settings leave this class out, but advice applies in it. */
public class Porter {
  public static void main(String[] arguments) {
    new Lift().trips();
  }
}
