package callmemaybe.recorder;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells secrets by their names, and then knows their values under any other name. */
final class Secrets {
  private static final Pattern USUAL =
      Pattern.compile(
          "password|passwd|passphrase|secret|credential|authorization|cookie|sessionid"
              + "|(api|access|private|signing|encryption)key|cardnumber|^(pwd|pass|pin|cvv|ssn)$");

  /** A name and its value in a text: as JSON, or as in a properties file or a URL's query. */
  private static final Pattern[] SETTINGS = {
    Pattern.compile("\"([\\w.-]{3,64})\"\\s*+:\\s*+\"([^\"\\\\]++)\""),
    Pattern.compile("(?m)(?:^|[?&;])([\\w.-]{3,64})=([^\\s&;\"'<]++)")
  };

  private static final Pattern PASSWORD_IN_URL = Pattern.compile("://[^\\s/:@]*+:([^\\s/@]++)@");

  /** A shorter secret would be found in too many harmless texts. */
  private static final int SHORTEST_FOLLOWED = 4;

  /** What a test passes for a secret, so that a result which holds one still comes out the same. */
  private static final String PLACEHOLDER = "redacted";

  private static final int MOST_FOLLOWED = 10_000;
  private static final int LONGEST_KEY = 64;

  private final List<String> listed = new ArrayList<>();
  private final Set<String> values = ConcurrentHashMap.newKeySet();

  /** Takes names, each alone or as {@code a.B#name}. */
  Secrets(List<String> redacted) {
    for (String name : redacted) {
      listed.add(plain(name));
    }
  }

  /** {@code API_KEY}, {@code api-key} and {@code apiKey} are one name. */
  private static String plain(String name) {
    StringBuilder plain = new StringBuilder();
    for (char letter : name.toLowerCase(Locale.ROOT).toCharArray()) {
      if (Character.isLetterOrDigit(letter) || letter == '#') {
        plain.append(letter);
      }
    }
    return plain.toString();
  }

  /** Takes the name of a field, a parameter or a method, and its class. */
  boolean isNamed(String owner, String name) {
    String own = plain(name);
    String property = own.startsWith("get") || own.startsWith("set") ? own.substring(3) : own;
    for (String candidate : new String[] {own, property}) {
      if (USUAL.matcher(candidate).find()
          || candidate.endsWith("token")
          || listed.contains(candidate)
          || listed.contains(plain(owner) + "#" + candidate)) {
        return true;
      }
    }
    return false;
  }

  /** Whether this is a key of a map or a setting, and names a secret. */
  boolean isKey(Object key) {
    return key instanceof String
        && ((String) key).length() <= LONGEST_KEY
        && ((String) key).indexOf(' ') < 0
        && isNamed("", (String) key);
  }

  /** Takes a value under the name of a secret. Returns whether it is to be left out. */
  boolean hides(String name, Object value) {
    if (value == null || value instanceof Boolean) {
      return false;
    }
    String text = null;
    if (value instanceof String || value instanceof StringBuilder) {
      text = value.toString();
    } else if (value instanceof char[]) {
      text = new String((char[]) value);
    } else if (value instanceof byte[]) {
      text = new String((byte[]) value, StandardCharsets.ISO_8859_1);
    }
    if (text == null) {
      // A parser's tokens are objects, and are no secrets.
      return !plain(name).endsWith("token") || listed.contains(plain(name));
    }
    // A method that handles names, such as "accesskey" in HTML, may well return the name itself.
    if (text.length() >= SHORTEST_FOLLOWED
        && values.size() < MOST_FOLLOWED
        && !text.equalsIgnoreCase(name)) {
      values.add(text);
      // As it would look in the bytes of a file.
      values.add(new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1));
    }
    return true;
  }

  /** Learns the secrets that a text names itself, as {@code password=x} does. */
  void findIn(String text) {
    if (text.indexOf('=') < 0 && text.indexOf(':') < 0) {
      return;
    }
    for (Pattern form : SETTINGS) {
      for (Matcher setting = form.matcher(text); setting.find(); ) {
        if (isKey(setting.group(1))) {
          hides(setting.group(1), setting.group(2));
        }
      }
    }
    for (Matcher url = PASSWORD_IN_URL.matcher(text); url.find(); ) {
      hides("password", url.group(1));
    }
  }

  boolean isKnown(String text) {
    return values.contains(text);
  }

  /** The longest go first, since one secret may be a part of another. */
  String scrubbed(String text) {
    List<String> found = new ArrayList<>();
    for (String secret : values) {
      if (text.contains(secret)) {
        found.add(secret);
      }
    }
    if (found.size() > 1) {
      found.sort(Comparator.comparingInt(String::length).reversed());
    }
    String rest = text;
    for (String secret : found) {
      rest = rest.replace(secret, PLACEHOLDER);
    }
    return rest;
  }
}
