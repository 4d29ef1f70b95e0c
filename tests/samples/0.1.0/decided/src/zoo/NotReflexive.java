package zoo;

public class NotReflexive {
  private boolean isSpoilt;

  public void spoil() {
    isSpoilt = true;
  }

  @Override
  public boolean equals(Object other) {
    return !isSpoilt && other == this;
  }

  @Override
  public int hashCode() {
    return 1;
  }
}
