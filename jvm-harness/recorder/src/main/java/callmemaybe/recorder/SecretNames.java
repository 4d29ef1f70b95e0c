package callmemaybe.recorder;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Tells whether a name announces a secret. */
final class SecretNames {
  /** A secret, unless its value is a piece of what the parser was given to parse. */
  static final String PARSED_TOKEN = "parsed token";

  private static final Pattern USUAL =
      Pattern.compile(
          "password|passwd|passphrase|passcode|secret|credential|authorization|cookie|sessionid"
              + "|(api|access|account|private|signing|encryption)key|cardnumber"
              + "|^(pwd|pass|pin|cvv|ssn)$");

  /** These end harmless names too, as in {@code nextToken} and {@code firstPass}. */
  private static final Pattern OF_A_TEXT =
      Pattern.compile(
          "(?i:token)$|(?:(?:^|[^A-Za-z])(?i:pass|pwd|pw|pin|auth)|[a-z](?:Pass|Pwd|Pw|Pin))$");

  private static final Pattern PARSER = Pattern.compile("(Parser|Lexer|Tokenizer|Scanner)$");
  private static final Pattern CURSOR =
      Pattern.compile("(get|set)?(current|next|last|previous|peek)token");

  private static final int LONGEST_KEY = 128;
  private static final int MOST_REMEMBERED = 10_000;

  private final Set<String> listed = new HashSet<>();
  private final Set<String> parsers = ConcurrentHashMap.newKeySet();
  private final Map<String, Boolean> verdicts = new ConcurrentHashMap<>();

  /** Takes further names, each alone or as {@code a.B#name}. */
  SecretNames(List<String> redacted) {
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

  /** Only a parser that steps through tokens may mean a piece of its input by that word. */
  void noteMember(String owner, String name) {
    if (PARSER.matcher(owner).find() && CURSOR.matcher(plain(name)).matches()) {
      parsers.add(owner);
    }
  }

  boolean isParser(String owner) {
    return parsers.contains(owner);
  }

  /**
   * Takes the name of a field, a parameter or a method, and its class. Returns the name by which
   * its value is a secret, or null.
   */
  String secretOf(String owner, String name) {
    if (isSure(owner, name)) {
      return name;
    }
    boolean isCursor = name.equals("token") || CURSOR.matcher(plain(name)).matches();
    if (isCursor && isParser(owner)) {
      return PARSED_TOKEN;
    }
    return OF_A_TEXT.matcher(name).find() ? name : null;
  }

  /** Whether this is a key of a map or a setting, or an option, and names a secret. */
  boolean isKey(Object key) {
    if (!(key instanceof String)) {
      return false;
    }
    String name = (String) key;
    if (name.length() > LONGEST_KEY) {
      return false;
    }
    Boolean verdict = verdicts.get(name);
    if (verdict == null) {
      verdict = name.indexOf(' ') < 0 && name.indexOf('=') < 0 && secretOf("", name) != null;
      if (verdicts.size() < MOST_REMEMBERED) {
        verdicts.put(name, verdict);
      }
    }
    return verdict;
  }

  /** Whether a secret's name speaks for a text alone. A parser's tokens are objects. */
  boolean needsText(String name) {
    return OF_A_TEXT.matcher(name).find() && !isSure("", name);
  }

  private boolean isSure(String owner, String name) {
    String own = plain(name);
    String property = own.startsWith("get") || own.startsWith("set") ? own.substring(3) : own;
    for (String candidate : new String[] {own, property}) {
      if (USUAL.matcher(candidate).find()
          || listed.contains(candidate)
          || listed.contains(plain(owner) + "#" + candidate)) {
        return true;
      }
    }
    return false;
  }
}
