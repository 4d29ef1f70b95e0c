package callmemaybe.score;

import java.util.List;
import java.util.stream.Stream;

/** Matches the categories of a JUnit 4 test with what the build asks for. */
final class Categories {
  private Categories() {}

  /** Surefire takes expressions, such as {@code Slow AND NOT Flaky}. */
  static boolean match(List<Class<?>> categories, String expression) {
    return Stream.of(expression.split("\\|+|\\sOR\\s"))
        .anyMatch(
            all -> Stream.of(all.split("&+|\\sAND\\s")).allMatch(one -> has(categories, one)));
  }

  private static boolean has(List<Class<?>> categories, String term) {
    String name = term.trim().replaceFirst("\\.class$", "");
    String positive = name.replaceFirst("^(!|NOT\\s)\\s*", "");
    return categories.stream().anyMatch(type -> isA(type, positive)) == positive.equals(name);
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
