package lift;

aspect Mezzanine {
  private int asked;

  int around(int to): execution(int Lift.go(int)) && args(to) {
    return proceed(to * 2);
  }

  before(): call(int Lift.trips()) && within(Porter) {
    asked++;
  }
}
