package zoo;

public class NoRemove implements java.util.Iterator<String> {
  @Override
  public boolean hasNext() {
    return true;
  }

  @Override
  public String next() {
    return "more";
  }

  @Override
  public void remove() {
    throw new IllegalStateException();
  }
}
