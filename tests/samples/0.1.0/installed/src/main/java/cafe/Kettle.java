package cafe;

/** An electric kettle. */
public class Kettle {
  private int[] water;

  /**
   * Replaces the water with cold water.
   *
   * @param cups how much to pour in
   * @throws IllegalArgumentException if {@code cups} is less than 1 or greater than 8
   */
  public void fill(int cups) {
    if (cups < 1 || cups > 8) {
      throw new IllegalArgumentException("cups: " + cups);
    }
    water = new int[cups];
  }

  /**
   * Heats the water. You must call {@link #fill} before calling this method.
   *
   * @return the seconds that it took
   */
  public int boil() {
    int seconds = 0;
    for (int cup = 0; cup < water.length; cup++) {
      seconds += (100 - water[cup]) / 2;
      water[cup] = 100;
    }
    return seconds;
  }

  /** Returns whether the water has been boiled. */
  public boolean isHot() {
    return water != null && water[0] == 100;
  }
}
