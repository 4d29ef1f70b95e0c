package targets;

/** Writes to static fields. */
public final class Statics {
  private static int limit = 3;
  private static boolean isVerbose;
  private static int serial;
  private static String cache;

  private Statics() {}

  public static void setLimit(int value) {
    limit = value;
  }

  public static int limit() {
    return limit;
  }

  public static void toggle() {
    isVerbose = !isVerbose;
  }

  public static int next() {
    return ++serial;
  }

  public static String cached() {
    if (cache == null) {
      cache = "made";
    }
    return cache;
  }
}
