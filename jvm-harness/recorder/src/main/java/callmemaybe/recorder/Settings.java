package callmemaybe.recorder;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What to record, from lines of {@code key=value} that {@code program.rs} writes. */
final class Settings {
  final List<String> classes = new ArrayList<>();
  final List<String> redacted = new ArrayList<>();
  final Path trace;

  /** Where the secrets are listed, for a last pass over the trace. Null if there is to be none. */
  final Path secrets;

  final int mostCalls;
  final int deepest;
  final int mostValues;
  final int longestText;

  Settings(String file) throws IOException {
    Map<String, String> single = new HashMap<>();
    for (String line : Files.readAllLines(Paths.get(file), StandardCharsets.UTF_8)) {
      String[] pair = line.split("=", 2);
      if (pair[0].equals("class")) {
        classes.add(pair[1]);
      } else if (pair[0].equals("redact")) {
        redacted.add(pair[1]);
      } else {
        single.put(pair[0], pair[1]);
      }
    }
    trace = Paths.get(single.get("trace"));
    secrets = single.containsKey("secrets") ? Paths.get(single.get("secrets")) : null;
    mostCalls = Integer.parseInt(single.get("max-calls"));
    deepest = Integer.parseInt(single.get("max-depth"));
    mostValues = Integer.parseInt(single.get("max-values"));
    longestText = Integer.parseInt(single.get("max-text"));
  }

  /** Takes a binary name. The classes nested in a chosen one go with it. */
  boolean chooses(String name) {
    for (String pattern : classes) {
      if (matches(pattern, name)) {
        return true;
      }
    }
    return false;
  }

  private static boolean matches(String pattern, String name) {
    int star = pattern.indexOf('*');
    if (star >= 0) {
      return name.regionMatches(0, pattern, 0, star)
          && (pattern.endsWith("**") || name.indexOf('.', star) < 0);
    }
    return name.replace('$', '.').startsWith(pattern.replace('$', '.'))
        && (name.length() == pattern.length() || name.charAt(pattern.length()) == '$');
  }
}
