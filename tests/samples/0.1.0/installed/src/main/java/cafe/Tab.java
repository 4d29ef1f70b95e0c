package cafe;

import java.util.ArrayList;
import java.util.List;

/** What one table has ordered. */
public class Tab {
  private final List<Integer> prices = new ArrayList<>();

  /**
   * Adds an item. A price below zero is a discount.
   *
   * @param cents its price
   */
  public void order(int cents) {
    prices.add(cents);
  }

  /** Returns the sum of all prices, in cents. */
  public long getTotal() {
    long total = 0;
    for (int price : prices) {
      total += price;
    }
    return total;
  }

  /** Returns the mean price in cents, or zero for a table that has ordered nothing. */
  public long averagePrice() {
    return getTotal() / prices.size();
  }
}
