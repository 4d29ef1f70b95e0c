package zoo;

public class UnequalHashes {
  private final int rank;

  public UnequalHashes(boolean isHigh) {
    rank = isHigh ? 1 : 0;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof UnequalHashes;
  }

  @Override
  public int hashCode() {
    return rank;
  }
}
