package zoo;

public class Counter {
  @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)
  @interface CheckRep {}

  private int count;

  public void decrement() {
    count--;
  }

  @CheckRep
  public boolean isSound() {
    return count >= 0;
  }
}
