package zoo;

public class EqualToNull {
  private boolean isSpoilt;

  public void spoil() {
    isSpoilt = true;
  }

  @Override
  public boolean equals(Object other) {
    return other == this || (isSpoilt && other == null);
  }

  @Override
  public int hashCode() {
    return 1;
  }
}
