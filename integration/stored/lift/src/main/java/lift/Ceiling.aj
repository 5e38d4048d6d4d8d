package lift;

aspect Ceiling {
  int around(int to): execution(int Lift.go(int)) && args(to) {
    if (to > 9) {
      return proceed(9);
    }
    return proceed(to);
  }

  before(): execution(* Door.open()) {}
}
