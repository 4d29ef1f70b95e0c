package zoo;

public class NoEnd implements java.util.Iterator<String> {
  @Override
  public boolean hasNext() {
    return false;
  }

  @Override
  public String next() {
    return "more";
  }
}
