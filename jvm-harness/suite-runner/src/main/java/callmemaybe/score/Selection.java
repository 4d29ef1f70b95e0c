package callmemaybe.score;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The tests that one task of the build runs, as {@code crates/project/src/score/selection.rs}
 * writes them.
 */
final class Selection {
  /** The name of JUnit 4, whether or not the Platform runs it. */
  static final String VINTAGE = "junit-vintage";

  private final List<Pattern> names = new ArrayList<>();
  private final List<Pattern> excludedNames = new ArrayList<>();
  private final Map<String, List<String>> labels = new HashMap<>();

  private Selection() {}

  /** Each class that may have a test to run, outer ones first, with the tasks that look into it. */
  static Map<String, List<Selection>> read(Path file) throws IOException {
    Map<String, List<Selection>> classes = new TreeMap<>();
    Selection task = null;
    for (String line : Files.readAllLines(file)) {
      String[] pair = line.split("=", 2);
      if (pair[0].equals("task")) {
        task = new Selection();
      } else if (pair[0].equals("class")) {
        classes.computeIfAbsent(pair[1], name -> new ArrayList<>()).add(task);
      } else if (pair[0].equals("name")) {
        task.names.add(Pattern.compile(pair[1]));
      } else if (pair[0].equals("excluded-name")) {
        task.excludedNames.add(Pattern.compile(pair[1]));
      } else {
        task.labels.computeIfAbsent(pair[0], key -> new ArrayList<>()).add(pair[1]);
      }
    }
    // JUnit runs some of a class's code just to list its tests.
    classes.forEach((name, tasks) -> tasks.removeIf(each -> !each.mayRun(name)));
    classes.values().removeIf(List::isEmpty);
    return classes;
  }

  boolean hasEngine(String engine) {
    return admits("engine", engine::equals);
  }

  /** {@code root} is the class that was asked for, which may be a suite of others. */
  boolean runs(String root, String className, String method, Predicate<String> isInGroup) {
    String test = className + "." + method;
    boolean isNamed = matches(names, test) || matches(names, className) || matches(names, root);
    return (names.isEmpty() || isNamed)
        && !matches(excludedNames, test)
        && !isExcluded(className)
        && admits("group", isInGroup);
  }

  private boolean admits(String key, Predicate<String> fits) {
    List<String> included = labels.getOrDefault(key, List.of());
    return (included.isEmpty() || included.stream().anyMatch(fits))
        && labels.getOrDefault("excluded-" + key, List.of()).stream().noneMatch(fits);
  }

  private boolean mayRun(String className) {
    return !isExcluded(className)
        && (names.isEmpty() || names.stream().anyMatch(name -> mayMatch(name, className)));
  }

  /** Whether it matches the name, or might match a longer one. */
  private static boolean mayMatch(Pattern pattern, String className) {
    Matcher matcher = pattern.matcher(className);
    return matcher.matches() || matcher.hitEnd();
  }

  /** A nested class goes with those around it. */
  private boolean isExcluded(String className) {
    int outer = className.lastIndexOf('$');
    return matches(excludedNames, className)
        || (outer > 0 && isExcluded(className.substring(0, outer)));
  }

  private static boolean matches(List<Pattern> patterns, String name) {
    return patterns.stream().anyMatch(pattern -> pattern.matcher(name).matches());
  }
}
