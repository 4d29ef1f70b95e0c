package callmemaybe.recorder;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Knows the values that must stay out of the trace, under any name and inside any text. */
final class Secrets {
  /** What a test passes for a secret, so that a result which holds one still comes out the same. */
  private static final String PLACEHOLDER = "redacted";

  /** Past this many words, a secret is followed only as it is. */
  private static final int MOST_WITH_SPELLINGS = 100_000;

  private static final int MOST_WORDS = 300_000;
  private static final int MOST_INSTANCES = 10_000;

  private static final int SHORTEST_DERIVED = 6;
  private static final int LONGEST_DERIVED = 1024;

  final SecretNames names;
  final ParserInputs inputs = new ParserInputs();
  private final Dictionary words = new Dictionary();
  private final Set<String> spelled = ConcurrentHashMap.newKeySet();

  /** Values too short or too common to be looked for. The very same string is still known. */
  private final Set<String> instances =
      Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));

  /** The words that {@link #listen} has yet to pass on. */
  private final List<String> unheard = new ArrayList<>();

  private Consumer<List<String>> listener;

  Secrets(SecretNames names) {
    this.names = names;
  }

  /** Tells of each word so far, and of each to come. */
  synchronized void listen(Consumer<List<String>> wanted) {
    listener = wanted;
    tell();
  }

  /** Whether there are more secrets than can be followed. */
  boolean isFull() {
    return words.size() >= MOST_WORDS;
  }

  /** Follows a secret with all its spellings, and the secrets that it holds. */
  void follow(String secret) {
    if (!spelled.contains(secret)) {
      followSpellings(secret);
      scan(secret);
    }
  }

  private void followSpellings(String secret) {
    if (isBlank(secret) || spelled.contains(secret)) {
      return;
    }
    if (secret.trim().length() < Dictionary.SHORTEST) {
      followInstance(secret);
    } else if (words.size() >= MOST_WITH_SPELLINGS) {
      followAsItIs(secret);
    } else {
      List<String> all = new ArrayList<>(Spellings.of(secret));
      all.add(secret);
      add(all);
      spelled.add(secret);
    }
  }

  void followAsItIs(String secret) {
    add(Collections.singletonList(secret));
  }

  void followInstance(String secret) {
    if (!isBlank(secret) && instances.size() < MOST_INSTANCES) {
      instances.add(secret);
    }
  }

  /** Takes a value under the name of a secret. Returns whether it is to be left out. */
  boolean hides(String name, Object value) {
    if (value == null || value instanceof Boolean) {
      return false;
    }
    String text = textOf(value);
    if (text == null && names.needsText(name)) {
      return false;
    }
    if (name.equals(SecretNames.PARSED_TOKEN) && inputs.have(text)) {
      return false;
    }
    if (numberOf(value) != null) {
      followNumber(value.toString());
    } else if (text != null && !text.equalsIgnoreCase(name)) {
      // A method that handles names, such as "accesskey" in HTML, may well return the name itself.
      follow(text);
    }
    return true;
  }

  /**
   * Takes what a call has returned for a secret. What is neither prose nor among its arguments may
   * be the secret in disguise: hashed, encrypted or reversed.
   */
  void followDerived(Object result, Object[] arguments) {
    String text = result instanceof Number ? numberOf(result) : textOf(result);
    if (text == null || text.length() > LONGEST_DERIVED) {
      return;
    }
    for (String word : result instanceof byte[] ? new String[] {text} : text.split("\\s+")) {
      boolean isNew = word.length() >= SHORTEST_DERIVED && words.find(word).isEmpty();
      for (Object argument : arguments) {
        isNew &= !word.equals(argument);
      }
      if (isNew && !Spellings.isOrdinaryWord(word.replaceFirst("[.,:;!?]$", ""))) {
        followAsItIs(word);
      }
    }
  }

  /** Whether this text, array or number is a secret from end to end. */
  boolean isKnownValue(Object value) {
    String text = value instanceof Number ? numberOf(value) : textOf(value);
    return text != null && isKnown(text);
  }

  private static String numberOf(Object value) {
    return value instanceof Integer || value instanceof Long ? value.toString() : null;
  }

  /** A round number is more likely a limit, as in {@code cookieMaxAge}. */
  private void followNumber(String digits) {
    if (!digits.endsWith("00")) {
      followAsItIs(digits);
    }
  }

  /** Null for what is no text. */
  static String textOf(Object value) {
    if (value instanceof String
        || value instanceof StringBuilder
        || value instanceof StringBuffer) {
      return value.toString();
    }
    if (value instanceof char[]) {
      return new String((char[]) value);
    }
    return value instanceof byte[] ? Contents.latin((byte[]) value) : null;
  }

  /** Follows the secrets that a text names itself, as {@code password=x} does. */
  List<Span> scan(String text) {
    List<Span> found = SecretScanner.find(text, names);
    for (Span span : found) {
      String value = text.substring(span.start, span.end);
      // In "sort=password" or "type: password", a secret's name stands where a value could.
      if (value.length() >= Dictionary.SHORTEST && !isBareName(value)) {
        followSpellings(value);
      }
    }
    return found;
  }

  private boolean isBareName(String value) {
    return Spellings.isOrdinaryWord(value) && names.isKey(value) && value.length() <= 8;
  }

  private boolean isKnown(String text) {
    return instances.contains(text) || words.has(text);
  }

  /** Null if nothing of it can be kept. */
  String scrubbed(String text) {
    if (isKnown(text)) {
      return null;
    }
    // In the bytes of UTF-16, a zero stands beside each letter.
    String narrow = text.replace("\0", "");
    if (narrow.length() < text.length() && !spansIn(narrow).isEmpty()) {
      return null;
    }
    return Span.replaced(text, spansIn(text), PLACEHOLDER);
  }

  private List<Span> spansIn(String text) {
    List<Span> spans = scan(text);
    spans.addAll(words.find(text));
    return spans;
  }

  private static boolean isBlank(String value) {
    return value.trim().isEmpty()
        || value.equalsIgnoreCase("true")
        || value.equalsIgnoreCase("false");
  }

  private synchronized void add(List<String> all) {
    for (String word : all) {
      if (!isFull() && !PLACEHOLDER.contains(word) && words.add(word)) {
        unheard.add(word);
      }
    }
    tell();
  }

  private void tell() {
    if (listener != null && !unheard.isEmpty()) {
      listener.accept(unheard);
      unheard.clear();
    }
  }
}
