package zoo;

/** Fails by accident, in each of the ways that count as a cause of their own. */
public final class Accidents {
  private Accidents() {}

  public static int divides(boolean byZero) {
    return 1 / (byZero ? 0 : 1);
  }

  public static int indexes(boolean pastTheEnd) {
    return (new int[1])[pastTheEnd ? 1 : 0];
  }

  public static int parses(boolean word) {
    return Integer.parseInt(word ? "one" : "1");
  }

  public static int asserts(boolean holds) {
    assert holds;
    return 1;
  }

  public static int inLambda(boolean byZero) {
    java.util.function.IntSupplier quotient = () -> 1 / (byZero ? 0 : 1);
    return quotient.getAsInt();
  }

  public static int recurs(boolean forEver) {
    return forEver ? recurs(true) + 1 : 0;
  }

  public static int loops(boolean forEver) {
    return spin(forEver);
  }

  private static int spin(boolean forEver) {
    int rounds = 0;
    while (forEver) {
      rounds++;
    }
    return rounds;
  }

  static int isNotPublic(boolean byZero) {
    return 1 / (byZero ? 0 : 1);
  }

  public static int isOmitted() {
    return (new int[0])[0];
  }
}
