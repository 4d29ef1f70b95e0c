package callmemaybe.runtime;

import java.io.File;
import java.lang.reflect.Field;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;

/** One imagined machine at one imagined moment. The numbers are those of {@code model::exec}. */
public final class Variation {
  /** What the search runs in. It is the same on every real machine. */
  public static final Variation PLAIN = new Variation(0);

  /** Differs from the plain one only in what belongs to the machine: see {@link Stranger}. */
  private static final int STRANGER = 97;

  /** A stranger's machine on which no variable and no property of the user's is set. */
  private static final int BARE = 98;

  /** Differs from the plain one only in its line separator. */
  private static final int WINDOWS_LINES = 99;

  /** From here on, variations differ from the plain one in the day and the random numbers. */
  private static final int FIRST_DAY = 100;

  /** So many other machines share out the places where the iteration of a set can start. */
  private static final int SET_STARTS = 16;

  private static final long HOUR = 3_600_000;
  private static final long DAY = 24 * HOUR;
  private static final long NEW_YEAR_2024 = 1_704_067_200_000L;
  private static final long[] TICKS = {1, 0, 1000, 7, HOUR + 1, 2 * DAY};
  private static final String[] LOCALES = {
    "en-US", "tr-TR", "de-DE", "ar-EG", "th-TH-u-ca-buddhist"
  };
  private static final String[] ZONES = {
    "UTC", "Pacific/Kiritimati", "America/Los_Angeles", "Asia/Kathmandu", "Pacific/Pago_Pago"
  };
  private static final Map<String, String> OTHER_PROPERTIES =
      Map.of(
          "os.name", "Windows 11",
          "os.arch", "riscv64",
          "os.version", "10.0",
          "user.name", "someone",
          "user.home", "/other/home",
          "user.dir", "/other/folder",
          "java.home", "/other/jdk",
          "java.io.tmpdir", "/other/temp",
          "java.version", "21.0.99",
          "java.specification.version", "21");

  private static Variation entered;

  private final int number;

  private Variation(int number) {
    this.number = number;
  }

  /** Makes the JVM's defaults those of the numbered variation. */
  public static Variation enter(int number) {
    if (entered == null || entered.number != number) {
      entered = new Variation(number);
      int place = entered.isOtherMachine() ? number : 0;
      Locale.setDefault(Locale.forLanguageTag(LOCALES[place % LOCALES.length]));
      TimeZone.setDefault(TimeZone.getTimeZone(ZONES[place % ZONES.length]));
      setLineSeparator(number == WINDOWS_LINES ? "\r\n" : "\n");
    }
    return entered;
  }

  private static void setLineSeparator(String separator) {
    if (!separator.equals(System.lineSeparator())) {
      try {
        Field field = System.class.getDeclaredField("lineSeparator");
        field.setAccessible(true);
        field.set(null, separator);
      } catch (ReflectiveOperationException hidden) {
        // The JVMs that verify the tests still vary it.
      }
      System.setProperty("line.separator", separator);
    }
  }

  boolean isOtherMachine() {
    return number > 0 && number < STRANGER;
  }

  private boolean isOtherDay() {
    return number >= FIRST_DAY;
  }

  /** A stranger's machine has a class loader of its own. */
  public boolean isStranger() {
    return number == STRANGER || number == BARE;
  }

  public boolean isBare() {
    return number == BARE;
  }

  /** What sets the names that this machine makes up apart, also in length. */
  public String suffix() {
    return isOtherMachine() ? "-" + number : "";
  }

  void shuffle(List<?> entries) {
    if (isOtherMachine()) {
      Collections.rotate(entries, number / 2);
      if (number % 2 == 1) {
        Collections.reverse(entries);
      }
    }
  }

  boolean variesSchedule() {
    return isOtherMachine() || isOtherDay();
  }

  /** On this machine, a thread runs only when the test waits for it. */
  boolean isSlowToStartThreads() {
    return number == 1;
  }

  /** A number below the bound, which is this machine's answer to the numbered question. */
  int choice(int question, int bound) {
    return Math.floorMod(mix(-3 - question), bound);
  }

  long setStart() {
    if (isOtherDay()) {
      return mix(-2) >>> 32;
    }
    return isOtherMachine() ? (1L << 32) / SET_STARTS * (number % SET_STARTS) : 0;
  }

  boolean reversesSets() {
    return isOtherDay() ? number % 2 == 0 : isOtherMachine();
  }

  long millis(int read) {
    if (isOtherDay()) {
      int day = number - FIRST_DAY;
      return NEW_YEAR_2024 + day * DAY + day % 24 * HOUR + day % 60 * 60_000L + read;
    }
    if (!isOtherMachine()) {
      return NEW_YEAR_2024 + 130 * DAY + 10 * HOUR + read;
    }
    // Alternately into the future and the past. The first is decades away.
    long days = number % 2 == 1 ? 15_000 - 907L * number : -601L * number;
    long away = days * DAY + mix(number) % DAY;
    return NEW_YEAR_2024 + away + read * TICKS[number % TICKS.length];
  }

  int randomBits(int draw, boolean mayBeExtreme) {
    if (mayBeExtreme && (number == 1 || number == 2)) {
      return number == 1 ? 0 : -1;
    }
    return (int) mix(draw);
  }

  int identityHash(int serial) {
    return (int) mix(serial) >>> 1;
  }

  private long mix(int value) {
    long bits = ((long) (isOtherMachine() || isOtherDay() ? number : 0) << 32) + value + 1;
    for (int round = 0; round < 3; round++) {
      bits *= 0x9E3779B97F4A7C15L;
      bits ^= bits >>> 29;
    }
    return bits;
  }

  String variable(String real) {
    if (!isOtherMachine()) {
      return real;
    }
    return real == null || number % 2 == 0 ? Integer.toString(number) : null;
  }

  String property(String key, String real) {
    if (real == null || !isOtherMachine()) {
      return real;
    }
    // The workers are started with these, and the user's JVM may not be.
    if (key.equals("java.awt.headless") || key.startsWith("java.util.concurrent.")) {
      return null;
    }
    if (key.startsWith("java.") && key.endsWith(".path")) {
      return real + File.pathSeparator + "/other/first" + File.pathSeparator + "/other/second";
    }
    boolean namesThisJdk = key.startsWith("java.") && key.matches(".*\\.(vendor|version|name).*");
    return OTHER_PROPERTIES.getOrDefault(key, namesThisJdk ? real + "1" : real);
  }

  int processors() {
    return isOtherMachine() ? number : 2;
  }
}
