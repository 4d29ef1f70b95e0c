package zoo;

/** Breaks each kind of promise that a comment can make. */
public class Promises {
  private boolean isFull = true;

  /** @return a name, never null */
  public String name() {
    return null;
  }

  /** @throws IllegalArgumentException if {@code count} is negative */
  public void refusesOtherwise(int count) {
    if (count < 0) {
      throw new IllegalStateException();
    }
  }

  /** @param text a text, may be null */
  public int measure(String text) {
    return text.length();
  }

  /** @throws IllegalArgumentException if {@code count} is negative */
  public void refuses(int count) {
    if (count < 0) {
      throw new IllegalArgumentException();
    }
  }

  public void clear() {}

  public boolean isEmpty() {
    return !isFull;
  }
}
