package callmemaybe.runtime;

/** Filters the numbers that each JVM draws at its start to shuffle {@code Set.of} and its kin. */
public final class SetOrder {
  private SetOrder() {}

  /** Where an iteration starts, as a fraction of 2^32. */
  public static long filter(long real) {
    return Guard.watching() ? read().setStart() : real;
  }

  /** Its direction. */
  public static boolean filter(boolean real) {
    return Guard.watching() ? read().reversesSets() : real;
  }

  /** Java 11 takes the direction from a sign. */
  public static int filter(int real) {
    return filter(real < 0) ? -1 : 1;
  }

  private static Variation read() {
    Sources.taint(Sources.ORDER);
    return Sources.variation();
  }
}
