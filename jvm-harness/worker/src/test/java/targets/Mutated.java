package targets;

/** A trailing comment lists the goals of its line. */
public final class Mutated {
  private Mutated() {}

  public static int sum(int left, int right) {
    return left + right; // goals: MUTANT MUTANT
  }

  public static long negated(long number) {
    return -number; // goals: MUTANT MUTANT
  }

  public static String sign(int number) {
    return number < 0 ? "-" : "+"; // goals: BRANCH BRANCH BOUNDARY MUTANT MUTANT MUTANT
  }

  public static String cleared(String text) {
    StringBuilder builder = new StringBuilder(text);
    builder.setLength(1); // goals: MUTANT
    return builder.toString(); // goals: MUTANT
  }
}
