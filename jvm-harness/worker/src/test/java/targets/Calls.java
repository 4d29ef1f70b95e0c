package targets;

import java.util.function.LongSupplier;

/** Calls that are redirected or refused. */
public final class Calls {
  private Calls() {}

  public static long now() {
    return System.currentTimeMillis();
  }

  public static long nowByReference() {
    LongSupplier clock = System::currentTimeMillis;
    return clock.getAsLong();
  }

  public static int hash(Object value) {
    return value.hashCode();
  }

  public static String property() {
    return System.getProperty("os.name");
  }

  public static void sleep(long millis) throws InterruptedException {
    Thread.sleep(millis);
  }

  public static int length(String text, boolean checks) {
    if (checks && text == null) {
      throw new NullPointerException("text");
    }
    return text.length();
  }

  public static Object levelOrProperty(String name) {
    try {
      return java.util.logging.Level.parse(name);
    } catch (IllegalArgumentException unknown) {
      return property();
    }
  }
}
