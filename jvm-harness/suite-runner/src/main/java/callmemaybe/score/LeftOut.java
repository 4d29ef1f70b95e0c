package callmemaybe.score;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.HashSet;
import java.util.Set;

/**
 * The tests that have failed or were not selected in an earlier run, from the file that a system
 * property names.
 */
final class LeftOut {
  private static final Set<String> KEYS = read(System.getProperty("callmemaybe.leftOut"));

  private LeftOut() {}

  static boolean has(String key) {
    return !KEYS.isEmpty() && KEYS.contains(Journal.field(key));
  }

  static boolean isEmpty() {
    return KEYS.isEmpty();
  }

  private static Set<String> read(String file) {
    try {
      return file == null ? Set.of() : new HashSet<>(Files.readAllLines(Paths.get(file)));
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }
}
