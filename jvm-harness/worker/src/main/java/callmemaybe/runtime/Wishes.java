package callmemaybe.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * What the code has asked for and not got: a text of some form, a file, a property. The search
 * listens on a few sequences, and grants what it can.
 */
public final class Wishes {
  /** The ordinals are on the wire: see {@code crates/model/src/exec/wish.rs}. */
  public enum Kind {
    TEXT,
    PATTERN,
    SEPARATOR,
    MORE,
    XML,
    JSON,
    ARCHIVE,
    PATH,
    FILE,
    PROPERTY,
    FIELD,
    ZONE,
    LOGIN
  }

  /** One wish of one statement. */
  public static final class Wish {
    public final int statement;
    public final Kind kind;
    public final String seen;
    public final String wanted;

    private Wish(Kind kind, String seen, String wanted) {
      this.statement = Probes.statement();
      this.kind = kind;
      this.seen = seen;
      this.wanted = wanted;
    }
  }

  private static final int MOST_WISHES = 10;
  private static final int LONGEST_TEXT = 2000;

  private static final List<Wish> MADE = new ArrayList<>();
  private static final List<String> GIVEN = new ArrayList<>();

  static boolean listens;

  private Wishes() {}

  public static void beginSequence(boolean isListening) {
    listens = isListening;
    MADE.clear();
    GIVEN.clear();
  }

  /** Notes a string that the test spells out. */
  public static void give(String text) {
    GIVEN.add(text);
  }

  static List<String> givenTexts() {
    return GIVEN;
  }

  public static List<Wish> made() {
    return MADE;
  }

  static boolean areHeard() {
    return listens && Guard.watching() && !Guard.isBackground();
  }

  /** Whether the text is a part of one that the test has given, or is made with one. */
  static boolean isFromTest(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    for (String given : GIVEN) {
      String other = given.toLowerCase(Locale.ROOT);
      if (other.contains(lower) || (!other.isEmpty() && lower.contains(other))) {
        return true;
      }
    }
    return false;
  }

  static void add(Kind kind, String seen, String wanted) {
    if (!areHeard() || seen.length() > LONGEST_TEXT || wanted.length() > LONGEST_TEXT) {
      return;
    }
    for (Wish earlier : MADE) {
      if (earlier.kind == kind && earlier.seen.equals(seen) && earlier.wanted.equals(wanted)) {
        return;
      }
    }
    // The last ones are nearest to where the call has ended.
    if (MADE.size() == MOST_WISHES) {
      MADE.remove(MOST_WISHES / 2);
    }
    MADE.add(new Wish(kind, seen, wanted));
  }

  /** Called before a call that has no input to speak of, with the ordinal of its kind. */
  public static void make(int kind) {
    if (listens) {
      add(Kind.values()[kind], "", "");
    }
  }
}
