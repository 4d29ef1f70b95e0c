package zoo;

public class StickyMap extends java.util.HashMap<String, String> {
  @Override
  public String remove(Object key) {
    return get(key);
  }
}
