package zoo;

public class WrongList extends java.util.ArrayList<String> {
  @Override
  public boolean addAll(java.util.Collection<? extends String> all) {
    super.addAll(all);
    return true;
  }

  @Override
  public boolean remove(Object element) {
    super.remove(element);
    return true;
  }
}
