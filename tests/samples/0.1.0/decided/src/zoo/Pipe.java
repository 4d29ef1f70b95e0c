package zoo;

public class Pipe implements AutoCloseable {
  private int[] buffer = new int[1];

  public int read() {
    return buffer[0];
  }

  @Override
  public void close() {
    buffer = null;
  }
}
