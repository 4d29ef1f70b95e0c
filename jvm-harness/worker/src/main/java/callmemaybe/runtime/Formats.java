package callmemaybe.runtime;

import java.text.DateFormat;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.ResourceBundle;
import java.util.Scanner;
import java.util.regex.Pattern;

/** Looks at a text that is about to be parsed or looked up, and wishes for one that would do. */
public final class Formats {
  private static final int MOST_KEYS = 200;

  private Formats() {}

  /** Called before a call that takes a text and something that describes it, in either order. */
  public static void check(Object first, Object second) {
    if (Wishes.listens) {
      boolean isTextFirst = first instanceof String && !(second instanceof String);
      check(isTextFirst ? first : second, isTextFirst ? second : first, null);
    }
  }

  /** Called before a parser of the JDK's, with a text that it takes. */
  public static void parse(Object text, String example) {
    if (Wishes.listens) {
      check(text, example, Wishes.Kind.TEXT);
    }
  }

  /** Called before {@code String.matches}. */
  public static void match(Object text, Object regex) {
    if (Wishes.listens) {
      check(text, regex, Wishes.Kind.PATTERN);
    }
  }

  /** Called before {@code Pattern.matches}. */
  public static void matchedBy(Object regex, Object text) {
    match(text, regex);
  }

  /** Called before {@code String.split}. */
  public static void split(Object text, Object regex) {
    if (Wishes.listens) {
      check(text, regex, Wishes.Kind.SEPARATOR);
    }
  }

  /** Called before a line or a token is read, with one that would do. */
  public static void read(Object source, String example) {
    if (Wishes.areHeard() && !(source instanceof Scanner && hasMore((Scanner) source, example))) {
      Wishes.add(Wishes.Kind.MORE, "", example);
    }
  }

  private static boolean hasMore(Scanner scanner, String example) {
    try {
      return example.isEmpty() ? scanner.hasNext() : scanner.hasNextInt();
    } catch (IllegalStateException closed) {
      return true;
    }
  }

  private static void check(Object input, Object format, Wishes.Kind kind) {
    if (!(input instanceof String) || format == null || !Wishes.areHeard()) {
      return;
    }
    String text = TestFolder.without((String) input);
    if (!Wishes.isFromTest(text)) {
      return;
    }
    String wanted;
    Guard.beginExemption();
    try {
      wanted = kind == null ? wantedBy(format, text) : (String) format;
    } catch (RuntimeException unhelpful) {
      wanted = null;
    } finally {
      Guard.endExemption();
    }
    if (wanted != null && !wanted.equals(text)) {
      Wishes.Kind ofFormat = format instanceof Pattern ? Wishes.Kind.PATTERN : Wishes.Kind.TEXT;
      Wishes.add(kind == null ? ofFormat : kind, text, wanted);
    }
  }

  /** Null if the text will do, or nothing is known to. */
  private static String wantedBy(Object format, String text) {
    if (format instanceof Pattern) {
      return ((Pattern) format).matcher(text).matches() ? null : ((Pattern) format).pattern();
    }
    // One in the past and one in the future, whenever the test runs.
    int year = text.hashCode() % 2 == 0 ? 2001 : 2098;
    ZonedDateTime moment = ZonedDateTime.of(year, 3, 15, 10, 30, 0, 0, ZoneOffset.UTC);
    if (format instanceof DateTimeFormatter) {
      return ((DateTimeFormatter) format).format(moment);
    }
    if (format instanceof DateFormat) {
      return ((DateFormat) format).format(Date.from(moment.toInstant()));
    }
    List<String> keys = keysOf(format);
    return keys.isEmpty() || keys.contains(text) ? null : nearest(keys, text);
  }

  private static List<String> keysOf(Object container) {
    Collection<?> all = List.of();
    if (container instanceof ResourceBundle) {
      all = ((ResourceBundle) container).keySet();
    } else if (container instanceof Class && ((Class<?>) container).isEnum()) {
      all = List.of(((Class<?>) container).getEnumConstants());
    } else if (container instanceof Map && container.getClass().getClassLoader() == null) {
      all = ((Map<?, ?>) container).keySet();
    } else if (container instanceof Collection && container.getClass().getClassLoader() == null) {
      all = (Collection<?>) container;
    }
    List<String> keys = new ArrayList<>();
    for (Object key : all.size() > MOST_KEYS ? List.of() : all) {
      if (key instanceof String || container instanceof Class) {
        keys.add(key instanceof Enum ? ((Enum<?>) key).name() : (String) key);
      }
    }
    keys.sort(null);
    return keys;
  }

  /** The code may have put a prefix before the test's text, so one that shares it is best. */
  static String nearest(List<String> keys, String text) {
    List<String> best = keys;
    for (int length = 2; length <= text.length(); length++) {
      List<String> sharing = new ArrayList<>(best);
      String start = text.substring(0, length);
      sharing.removeIf(key -> !key.startsWith(start));
      if (sharing.isEmpty()) {
        break;
      }
      best = sharing;
    }
    return best.get(Math.floorMod(text.hashCode(), best.size()));
  }
}
