package callmemaybe.harness;

import java.util.HashMap;
import java.util.Map;

/** Sends each class or method name once, and its number from then on. */
final class Names {
  private final Map<String, Integer> numbers = new HashMap<>();

  void write(String name, WireWriter out) {
    Integer known = numbers.get(name);
    out.i32(known == null ? numbers.size() : known);
    if (known == null) {
      numbers.put(name, numbers.size());
      out.text(name);
    }
  }
}
