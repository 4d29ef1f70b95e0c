package zoo;

public class NoOrder implements Comparable<NoOrder> {
  @Override
  public int compareTo(NoOrder other) {
    return 1;
  }
}
