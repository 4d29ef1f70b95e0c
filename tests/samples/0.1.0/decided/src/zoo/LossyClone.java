package zoo;

public class LossyClone implements Cloneable {
  private final int rank;

  public LossyClone(boolean isHigh) {
    rank = isHigh ? 1 : 0;
  }

  @Override
  public LossyClone clone() {
    return new LossyClone(false);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof LossyClone && rank == ((LossyClone) other).rank;
  }

  @Override
  public int hashCode() {
    return 1;
  }
}
