package callmemaybe.score;

import java.util.List;

/** The tags or categories by which the build chooses its tests, from system properties. */
final class Groups {
  /** Empty if the build asks for none. */
  static final List<String> INCLUDED = read("callmemaybe.includedGroups");

  static final List<String> EXCLUDED = read("callmemaybe.excludedGroups");

  private Groups() {}

  static boolean isEmpty() {
    return INCLUDED.isEmpty() && EXCLUDED.isEmpty();
  }

  /** Whether a JUnit 4 test of these categories runs. */
  static boolean admits(List<Class<?>> categories) {
    return (INCLUDED.isEmpty() || categories.stream().anyMatch(type -> isAmong(type, INCLUDED)))
        && categories.stream().noneMatch(type -> isAmong(type, EXCLUDED));
  }

  /** A category belongs to those that it extends. Surefire takes simple names too. */
  private static boolean isAmong(Class<?> category, List<String> names) {
    return category != null
        && (names.contains(category.getName())
            || names.contains(category.getSimpleName())
            || isAmong(category.getSuperclass(), names)
            || List.of(category.getInterfaces()).stream().anyMatch(type -> isAmong(type, names)));
  }

  private static List<String> read(String property) {
    String list = System.getProperty(property);
    return list == null ? List.of() : List.of(list.split(","));
  }
}
