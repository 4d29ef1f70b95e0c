package callmemaybe.recorder;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The last texts that the program has given a parser under a harmless name. A token that is cut
 * from one tells nothing that the text has not.
 */
final class ParserInputs {
  private static final int MOST_TEXTS = 256;
  private static final int LONGEST_TEXT = 1 << 16;

  private final Deque<String> texts = new ArrayDeque<>();

  /** Takes a text, or an array of them. */
  synchronized void note(Object argument) {
    Object[] values = argument instanceof String[] ? (Object[]) argument : new Object[] {argument};
    for (Object value : values) {
      if (value instanceof String && ((String) value).length() <= LONGEST_TEXT) {
        texts.push((String) value);
      }
      if (texts.size() > MOST_TEXTS) {
        texts.removeLast();
      }
    }
  }

  synchronized boolean have(String token) {
    for (String text : texts) {
      if (text.contains(token)) {
        return true;
      }
    }
    return false;
  }
}
