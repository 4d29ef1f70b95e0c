package zoo;

public class LossySerial implements java.io.Serializable {
  private transient int rank = 1;

  @Override
  public boolean equals(Object other) {
    return other instanceof LossySerial && rank == ((LossySerial) other).rank;
  }

  @Override
  public int hashCode() {
    return 1;
  }
}
