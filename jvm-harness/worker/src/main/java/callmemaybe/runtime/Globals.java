package callmemaybe.runtime;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * The global state that a sequence's fixtures have set and will put back. The subject may read and
 * change that. For any other, it gets a taint or a refusal, and the search a wish.
 */
public final class Globals {
  /** The JDK reads these once, at any moment, and keeps what it has read. */
  private static final Pattern OF_PLATFORM =
      Pattern.compile("(java(?!\\.util\\.logging)|javax|jdk|sun|os|user|file|path|line)\\..*|");

  private static final Set<String> PROPERTIES = ConcurrentHashMap.newKeySet();
  private static final Set<String> FIELDS = ConcurrentHashMap.newKeySet();

  /** What a test sets these to would last for all tests after it. */
  private static final Set<String> READ_BY_INITIALISERS = ConcurrentHashMap.newKeySet();

  private static boolean hasZone;
  private static boolean hasOutput;
  private static boolean hasAny;

  private Globals() {}

  public static void beginSubject() {
    READ_BY_INITIALISERS.clear();
  }

  public static void endSequence() {
    if (hasAny) {
      PROPERTIES.clear();
      FIELDS.clear();
      hasZone = false;
      hasOutput = false;
      hasAny = false;
    }
  }

  /** Returns whether a test can set this property. */
  public static boolean takeProperty(String key) {
    if (!isSettable(key)) {
      return false;
    }
    hasAny = true;
    PROPERTIES.add(key);
    return true;
  }

  private static boolean isSettable(String key) {
    return key != null
        && !OF_PLATFORM.matcher(key).matches()
        && !READ_BY_INITIALISERS.contains(key);
  }

  public static void takeField(String name) {
    hasAny = true;
    FIELDS.add(name);
  }

  public static void takeZone() {
    hasAny = true;
    hasZone = true;
  }

  public static void takeOutput() {
    hasAny = true;
    hasOutput = true;
  }

  static boolean hasProperty(String key) {
    return hasAny && key != null && PROPERTIES.contains(key);
  }

  public static boolean hasFields() {
    return hasAny && !FIELDS.isEmpty();
  }

  /** Notes the subject's read, and returns whether the value is the test's own. */
  static boolean readProperty(String key) {
    if (Guard.initialising > 0 && key != null) {
      READ_BY_INITIALISERS.add(key);
      if (hasProperty(key)) {
        Guard.mark(Hazard.GLOBAL_STATE, "a property that a static initialiser reads");
      }
    }
    if (hasProperty(key)) {
      return true;
    }
    wishForProperty(key);
    return false;
  }

  private static void wishForProperty(String key) {
    if (Wishes.areHeard() && isSettable(key)) {
      Wishes.add(Wishes.Kind.PROPERTY, "", key);
    }
  }

  /** The hook of {@code System.setProperty} and {@code System.clearProperty}. */
  public static void changeProperty(String key) {
    if (!hasProperty(key)) {
      wishForProperty(key);
      Guard.refuse(Hazard.GLOBAL_STATE, "System.setProperty");
    }
  }

  /** Called before a setting in a static field is changed. */
  public static void changeField(String name) {
    if (!hasAny || !FIELDS.contains(name)) {
      Wishes.add(Wishes.Kind.FIELD, "", name);
      Guard.refuse(Hazard.STATIC_STATE, name);
    }
  }

  /** The hook through which all of the JDK gets the default zone. */
  public static void readZone() {
    if (!hasZone && Guard.watching()) {
      Sources.taint(Sources.ZONE);
      Wishes.add(Wishes.Kind.ZONE, "", "");
    }
  }

  /** The hook of {@code System.setOut}. */
  public static void changeOutput() {
    if (!hasOutput) {
      Guard.refuse(Hazard.GLOBAL_STATE, "System.setOut");
    }
  }

  /** The hook of {@code TimeZone.setDefault}. */
  public static void changeZone() {
    if (!hasZone) {
      Wishes.add(Wishes.Kind.ZONE, "", "");
      Guard.refuse(Hazard.GLOBAL_STATE, "TimeZone.setDefault");
    }
  }
}
