package zoo;

public class NotTransitive {
  private final int rank;

  public NotTransitive(boolean isHigh, boolean isHigher) {
    rank = (isHigh ? 1 : 0) + (isHigher ? 1 : 0);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof NotTransitive && Math.abs(rank - ((NotTransitive) other).rank) <= 1;
  }

  @Override
  public int hashCode() {
    return 1;
  }
}
