package zoo;

/** Fails when it is misused. */
public class Kettle {
  private int[] water;

  public void fill() {
    water = new int[2];
  }

  /** You must call {@link #fill} before calling this method. */
  public int boil() {
    return water.length;
  }

  public int pour() {
    return water[0];
  }

  /** You must call {@link #fill} before calling this method. */
  public int weigh() {
    return water[1];
  }

  /** @param cups must be positive */
  public int share(int cups) {
    return 8 / cups;
  }
}
