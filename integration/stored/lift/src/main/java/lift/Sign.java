package lift;

/** The settings leave this class without taint. */
class Sign {
  static String of(int floor) {
    return "étage " + floor;
  }
}
