package kettle;

/** Prints what each operation of the Kettle example leaves, from many states. */
public final class Boil {
  private Boil() {}

  public static void main(String[] none) throws ReflectiveOperationException {
    for (int size = 0; size < 4; size++) {
      show("<init>(int))", new Kettle(size));
      for (int cups = 0; cups < 5; cups++) {
        show("<init>(int, int))", new Kettle(size, cups));
        for (int state = 0; state < 4 * 4 * 2; state++) {
          Kettle[] kettles = {new Kettle(size), new Kettle(size)};
          for (Kettle kettle : kettles) {
            kettle.waterAmount = state % 4;
            kettle.status = Status.values()[state / 4 % 4];
            Kettle.class.getField("temperature").set(kettle, 99 + state / 16);
          }
          kettles[0].addWater(cups);
          kettles[1].pourWater(cups);
          show("addWater(int))", kettles[0]);
          show("pourWater(int))", kettles[1]);
        }
      }
    }
  }

  private static void show(String operation, Kettle kettle) {
    System.out.println(operation + "\t" + kettle.waterAmount + " " + kettle.status);
  }
}
