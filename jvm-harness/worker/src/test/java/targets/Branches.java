package targets;

/** A trailing comment lists the goals of its line. */
public final class Branches {
  private Branches() {}

  public static boolean isAnswer(int number) {
    return number == 42; // goals: BRANCH BRANCH
  }

  public static boolean isLarge(long number) {
    return number > 1000; // goals: BRANCH BRANCH BOUNDARY
  }

  public static boolean isSmall(double number) {
    return number < 0.5; // goals: BRANCH BRANCH BOUNDARY
  }

  public static boolean isMissing(Object value) {
    return value == null; // goals: BRANCH BRANCH
  }

  public static int greets(String word) {
    return word.equals("hello") ? 1 : 0; // goals: BRANCH BRANCH
  }

  public static int length(String unit) {
    switch (unit) { // goals: BRANCH BRANCH BRANCH BRANCH
      case "week":
        return 7;
      default:
        return 1;
    }
  }

  public static int days(int month) {
    switch (month) { // goals: BRANCH BRANCH BRANCH
      case 2:
        return 28;
      case 4:
      case 6:
        return 30;
      default:
        return 31;
    }
  }
}
