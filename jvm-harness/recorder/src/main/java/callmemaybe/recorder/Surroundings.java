package callmemaybe.recorder;

import java.lang.instrument.Instrumentation;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;

/**
 * Makes secrets of what the program is handed: its environment and its system properties. It hooks
 * the JDK's lookups, so it does not matter which class asks.
 */
public final class Surroundings {
  /** The JVM's own properties, whose values ("UTF-8", "Linux") are words of ordinary data too. */
  private static final Pattern OF_THE_JVM =
      Pattern.compile(
          "(java|jdk|sun)\\..*|os\\.(name|arch|version)|(file|line|path)\\.separator"
              + "|(file|native|std\\w+)\\.encoding"
              + "|user\\.(language|country|region|script|variant|timezone).*");

  /** A shorter value that nothing has asked for, such as "root", is more likely a coincidence. */
  private static final int SHORTEST_UNASKED = 8;

  private static final ThreadLocal<Boolean> IS_BUSY = new ThreadLocal<>();
  private static volatile Secrets secrets;

  private Surroundings() {}

  static void watch(Secrets target, Instrumentation instrumentation) {
    secrets = target;
    boolean isHooked = new Lookups().hook(instrumentation);
    for (Map.Entry<String, String> variable : System.getenv().entrySet()) {
      // This one is the shell's working directory.
      String name = variable.getKey().equals("PWD") ? "" : variable.getKey();
      handed(name, variable.getValue(), isHooked);
    }
    for (Map.Entry<Object, Object> property : new HashMap<>(System.getProperties()).entrySet()) {
      String name = property.getKey().toString();
      String value = property.getValue().toString();
      if (isHanded(name)) {
        handed(name, value, isHooked);
      } else {
        // The command line is one of these.
        secrets.scan(value);
      }
    }
  }

  /** A value can also reach the program in the whole map, or through the shell that started it. */
  private static void handed(String name, String value, boolean isHooked) {
    if (secrets.names.isKey(name) || !isHooked) {
      secrets.follow(value);
    } else if (value.length() >= SHORTEST_UNASKED) {
      secrets.followAsItIs(value);
      secrets.scan(value);
    } else {
      secrets.followInstance(value);
    }
  }

  private static boolean isHanded(String property) {
    return !OF_THE_JVM.matcher(property).matches() || secrets.names.isKey(property);
  }

  /** What the JDK's lookups call. The table is a {@link Properties}, or else the environment. */
  public static void found(Object value, Object table, Object key) {
    if (!(value instanceof String && key instanceof String) || IS_BUSY.get() != null) {
      return;
    }
    // Loading a class for this work may look up a property in turn.
    IS_BUSY.set(true);
    try {
      if (!(table instanceof Properties)) {
        secrets.follow((String) value);
      } else if (secrets.names.isKey(key)) {
        secrets.hides((String) key, value);
      } else if (table == System.getProperties() && isHanded((String) key)) {
        secrets.follow((String) value);
      }
    } catch (RuntimeException | LinkageError ownFailure) {
      // The program's lookup must not fail for it.
    } finally {
      IS_BUSY.remove();
    }
  }
}
