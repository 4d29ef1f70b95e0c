package zoo;

public class DeafMap extends java.util.HashMap<String, String> {
  @Override
  public String put(String key, String value) {
    return null;
  }
}
