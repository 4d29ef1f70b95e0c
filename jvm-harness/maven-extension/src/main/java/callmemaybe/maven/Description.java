package callmemaybe.maven;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Lines of {@code key=value}. */
final class Description {
  private final List<String> lines = new ArrayList<>();

  /** A collection gives a line for each element, and null gives none. */
  void add(String key, Object value) {
    if (value instanceof Collection) {
      ((Collection<?>) value).forEach(element -> add(key, element));
    } else if (value != null) {
      lines.add(key + "=" + value.toString().replaceAll("[\r\n]", " "));
    }
  }

  void write(Path file) throws IOException {
    Files.write(file, lines, StandardCharsets.UTF_8);
  }
}
