package callmemaybe.recorder;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Finds any of many words in a text, at a cost that does not grow with their number. */
final class Dictionary {
  /** A shorter word would be found in too many harmless texts. */
  static final int SHORTEST = 4;

  private final Set<String> words = ConcurrentHashMap.newKeySet();

  /** For the first characters of the words, their lengths. No set changes once it is here. */
  private final Map<Long, BitSet> lengths = new ConcurrentHashMap<>();

  /** Returns whether it is new, and long enough. */
  synchronized boolean add(String word) {
    String folded = folded(word);
    if (folded.length() < SHORTEST || words.contains(folded)) {
      return false;
    }
    BitSet known = lengths.get(start(folded, 0));
    BitSet all = known == null ? new BitSet() : (BitSet) known.clone();
    all.set(folded.length());
    lengths.put(start(folded, 0), all);
    return words.add(folded);
  }

  int size() {
    return words.size();
  }

  boolean has(String word) {
    // A long text is not worth a copy unless some word starts like it.
    return word.length() >= SHORTEST
        && lengths.containsKey(start(folded(word.substring(0, SHORTEST)), 0))
        && words.contains(folded(word));
  }

  List<Span> find(String text) {
    List<Span> found = new ArrayList<>();
    String folded = folded(text);
    for (int start = 0; start + SHORTEST <= folded.length(); start++) {
      BitSet all = lengths.get(start(folded, start));
      int length = all == null ? -1 : all.previousSetBit(folded.length() - start);
      while (length >= 0 && !words.contains(folded.substring(start, start + length))) {
        length = all.previousSetBit(length - 1);
      }
      if (length >= 0) {
        found.add(new Span(start, start + length));
      }
    }
    return found;
  }

  private static long start(String text, int position) {
    long packed = 0;
    for (int i = position; i < position + SHORTEST; i++) {
      packed = packed * 65_599 + text.charAt(i);
    }
    return packed;
  }

  /** Case does not count. Unlike {@link String#toLowerCase}, this moves no character. */
  private static String folded(String text) {
    char[] letters = text.toCharArray();
    for (int i = 0; i < letters.length; i++) {
      letters[i] = Character.toLowerCase(letters[i]);
    }
    return new String(letters);
  }
}
