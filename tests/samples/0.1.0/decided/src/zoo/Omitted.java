package zoo;

public class Omitted {
  public int one() {
    return 1 / 0;
  }
}
