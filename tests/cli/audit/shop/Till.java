package shop;

/** Has two bugs and one false alarm. */
public class Till {
  private int[] drawer;
  private int sales;

  /** Puts an empty drawer in. */
  public void open() {
    drawer = new int[3];
  }

  /** Returns the number of trays. You must call {@link #open} before calling this method. */
  public int trays() {
    return drawer.length;
  }

  /** Returns the mean of the sales. */
  public int mean() {
    return 100 / sales;
  }

  /**
   * Tells who is at the till.
   *
   * @return the name, never null
   */
  public String cashier() {
    return null;
  }
}
