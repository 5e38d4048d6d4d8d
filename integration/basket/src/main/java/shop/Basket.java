package shop;

/** A shopping basket. Its tests run every line, and still miss both of its bugs. */
public class Basket {
  private static final int VOUCHER_CENTS = 500;

  private int total; // empty

  public void add(int cents) {
    total += cents; // add
  }

  /** Meant to work once, and never to take the total below zero. */
  public void redeemVoucher() {
    total -= VOUCHER_CENTS; // redeem
  }

  public int centsDue() {
    return total; // due
  }
}
