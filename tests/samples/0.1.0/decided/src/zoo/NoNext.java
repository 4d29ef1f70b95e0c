package zoo;

public class NoNext implements java.util.Iterator<String> {
  @Override
  public boolean hasNext() {
    return true;
  }

  @Override
  public String next() {
    throw new java.util.NoSuchElementException();
  }
}
