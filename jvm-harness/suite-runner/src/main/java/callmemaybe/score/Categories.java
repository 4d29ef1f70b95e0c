package callmemaybe.score;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Matches the categories of a JUnit 4 test with what the build asks for. */
final class Categories {
  // No class can have these names.
  private static final String TRUE = "true";
  private static final String FALSE = "false";
  private static final Pattern INNERMOST = Pattern.compile("\\(([^()]*)\\)");

  private Categories() {}

  /** Surefire takes expressions, such as {@code (Slow OR Big) AND NOT Flaky}. */
  static boolean match(List<Class<?>> categories, String expression) {
    Matcher inner = INNERMOST.matcher(expression);
    if (inner.find()) {
      String value = match(categories, inner.group(1)) ? TRUE : FALSE;
      return match(categories, inner.replaceFirst(" " + value + " "));
    }
    return Stream.of(expression.split("\\|+|\\sOR\\s"))
        .anyMatch(
            all -> Stream.of(all.split("&+|\\sAND\\s")).allMatch(one -> has(categories, one)));
  }

  private static boolean has(List<Class<?>> categories, String term) {
    String name = term.trim().replaceFirst("\\.class$", "");
    String positive = name.replaceFirst("^(!|NOT\\s)\\s*", "");
    boolean holds =
        positive.equals(TRUE) || categories.stream().anyMatch(type -> isA(type, positive));
    return holds == positive.equals(name);
  }

  /** A category belongs to those that it extends. Surefire takes simple names too. */
  private static boolean isA(Class<?> category, String name) {
    return category != null
        && (name.equals(category.getName())
            || name.equals(category.getSimpleName())
            || isA(category.getSuperclass(), name)
            || Stream.of(category.getInterfaces()).anyMatch(type -> isA(type, name)));
  }
}
