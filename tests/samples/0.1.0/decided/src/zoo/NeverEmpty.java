package zoo;

public class NeverEmpty extends java.util.ArrayList<String> {
  @Override
  public boolean isEmpty() {
    return false;
  }
}
