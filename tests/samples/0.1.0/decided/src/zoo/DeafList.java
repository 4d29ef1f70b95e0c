package zoo;

public class DeafList extends java.util.ArrayList<String> {
  @Override
  public boolean add(String element) {
    return true;
  }
}
