package targets;

/** Work that costs fuel. */
public final class Loops {
  private static int rounds;

  static {
    for (int i = 0; i < 10_000; i++) {
      rounds++;
    }
  }

  private Loops() {}

  public static int initialised() {
    return rounds;
  }

  public static int count(int to) {
    int counted = 0;
    while (counted != to) {
      counted++;
    }
    return counted;
  }

  public static int swallow() {
    try {
      return count(-1);
    } catch (Throwable anything) {
      return 0;
    }
  }

  public static int allocate(int length) {
    return new byte[length].length;
  }
}
