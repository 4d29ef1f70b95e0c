package callmemaybe.score;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The tests that one task of the build runs, as {@code src/score/selection.rs} writes them. */
final class Selection {
  /** The name of JUnit 4, whether or not the Platform runs it. */
  static final String VINTAGE = "junit-vintage";

  private final List<Pattern> names = new ArrayList<>();
  private final List<Pattern> excludedNames = new ArrayList<>();
  private final Map<String, List<String>> labels = new HashMap<>();

  private Selection() {}

  /** Each class that may have a test to run, in order, with the tasks that look into it. */
  static Map<String, List<Selection>> read(Path file) throws IOException {
    Map<String, List<Selection>> classes = new LinkedHashMap<>();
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
    boolean isIncluded = names.isEmpty() || namesTest(names, className, method);
    return (isIncluded || namesClass(names, root))
        && !namesTest(excludedNames, className, method)
        && admits("group", isInGroup);
  }

  private boolean admits(String key, Predicate<String> fits) {
    List<String> included = labels.getOrDefault(key, List.of());
    return (included.isEmpty() || included.stream().anyMatch(fits))
        && labels.getOrDefault("excluded-" + key, List.of()).stream().noneMatch(fits);
  }

  private boolean mayRun(String className) {
    return !namesClass(excludedNames, className)
        && (names.isEmpty() || names.stream().anyMatch(name -> mayMatch(name, className)));
  }

  /** Whether it matches the name, or might match a longer one. */
  private static boolean mayMatch(Pattern pattern, String className) {
    Matcher matcher = pattern.matcher(className);
    return matcher.matches() || matcher.hitEnd() || namesClass(List.of(pattern), className);
  }

  private static boolean namesTest(List<Pattern> patterns, String className, String method) {
    return matches(patterns, className + "." + method) || namesClass(patterns, className);
  }

  /** A nested class goes with those around it. */
  private static boolean namesClass(List<Pattern> patterns, String className) {
    int outer = className.lastIndexOf('$');
    return matches(patterns, className)
        || (outer > 0 && namesClass(patterns, className.substring(0, outer)));
  }

  private static boolean matches(List<Pattern> patterns, String name) {
    return patterns.stream().anyMatch(pattern -> pattern.matcher(name).matches());
  }
}
