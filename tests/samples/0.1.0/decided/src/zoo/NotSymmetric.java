package zoo;

public class NotSymmetric {
  private final int rank;

  public NotSymmetric(boolean isHigh) {
    rank = isHigh ? 1 : 0;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof NotSymmetric && rank <= ((NotSymmetric) other).rank;
  }

  @Override
  public int hashCode() {
    return 1;
  }
}
