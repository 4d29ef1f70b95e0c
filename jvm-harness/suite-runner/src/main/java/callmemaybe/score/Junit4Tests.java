package callmemaybe.score;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import junit.framework.TestCase;
import org.junit.Test;
import org.junit.experimental.categories.Category;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs a class of JUnit 3 or 4 tests. */
final class Junit4Tests extends RunListener {
  private final Journal journal;

  /** JUnit reports the end of a test after its failure, and a pass not at all. */
  private final Set<Description> decided = new HashSet<>();

  private Class<?> running;

  Junit4Tests(Journal journal) {
    this.journal = journal;
  }

  void run(Class<?> type, List<Selection> all) {
    List<Selection> tasks =
        all.stream().filter(task -> task.hasEngine(Selection.VINTAGE)).collect(Collectors.toList());
    if (tasks.isEmpty() || !hasTests(type)) {
      return;
    }
    running = type;
    decided.clear();
    Runner runner = Request.aClass(type).getRunner();
    try {
      Wanted wanted = new Wanted(tasks);
      if (!wanted.wantsAll(runner.getDescription())) {
        if (!wanted.shouldRun(runner.getDescription())) {
          return;
        }
        wanted.apply(runner);
      }
    } catch (NoTestsRemainException allLeftOut) {
      return;
    }
    JUnitCore core = new JUnitCore();
    core.addListener(this);
    core.run(runner);
  }

  /** The `[0]` of `add[0]`. */
  static String variantOf(String name) {
    return name.contains("[") ? name.substring(name.indexOf('[')) : "";
  }

  @Override
  public void testStarted(Description test) {
    decided.remove(test);
    journal.started(node(test));
  }

  @Override
  public void testFailure(Failure failure) {
    decided.add(failure.getDescription());
    journal.failed(node(failure.getDescription()), failure.getException());
  }

  @Override
  public void testAssumptionFailure(Failure failure) {
    decided.add(failure.getDescription());
    testIgnored(failure.getDescription());
  }

  @Override
  public void testIgnored(Description test) {
    if (test.getMethodName() != null) {
      journal.skipped(node(test));
    }
    test.getChildren().forEach(this::testIgnored);
  }

  @Override
  public void testFinished(Description test) {
    if (!decided.contains(test)) {
      journal.passed(node(test));
    }
  }

  private Node node(Description test) {
    String name = test.getMethodName();
    if (name == null) {
      // The groups of a parameterised class are named like those of any other.
      return Node.ofClass((test.getTestClass() == null ? running : test.getTestClass()).getName());
    }
    String variant = variantOf(name);
    String method = name.substring(0, name.length() - variant.length());
    String id = test.getDisplayName();
    return new Node(id, id, test.getClassName(), method, variant, true);
  }

  private static boolean hasTests(Class<?> type) {
    if (Modifier.isAbstract(type.getModifiers())) {
      return false;
    }
    if (type.isAnnotationPresent(RunWith.class) || TestCase.class.isAssignableFrom(type)) {
      return true;
    }
    for (Class<?> at = type; at != null; at = at.getSuperclass()) {
      for (Method method : at.getDeclaredMethods()) {
        boolean isSuite =
            method.getName().equals("suite")
                && junit.framework.Test.class.isAssignableFrom(method.getReturnType());
        if (isSuite || method.isAnnotationPresent(Test.class)) {
          return true;
        }
      }
    }
    return false;
  }

  private static List<Class<?>> categoriesOf(Description test) {
    Class<?> type = test.getTestClass();
    return Stream.of(
            test.getAnnotation(Category.class),
            type == null ? null : type.getAnnotation(Category.class))
        .filter(Objects::nonNull)
        .flatMap(category -> Stream.<Class<?>>of(category.value()))
        .collect(Collectors.toList());
  }

  private final class Wanted extends Filter {
    private final List<Selection> tasks;

    Wanted(List<Selection> tasks) {
      this.tasks = tasks;
    }

    boolean wantsAll(Description test) {
      boolean isWanted = test.isTest() ? shouldRun(test) : !LeftOut.has(test.getDisplayName());
      for (Description child : test.getChildren()) {
        isWanted &= wantsAll(child);
      }
      return isWanted;
    }

    private boolean isSelected(Description test) {
      Predicate<String> isInGroup = group -> Categories.match(categoriesOf(test), group);
      for (Selection task : tasks) {
        if (task.runs(running.getName(), test.getClassName(), test.getMethodName(), isInGroup)) {
          return true;
        }
      }
      journal.unselected(test.getDisplayName());
      return false;
    }

    @Override
    public boolean shouldRun(Description test) {
      if (LeftOut.has(test.getDisplayName())) {
        return false;
      }
      return test.isTest()
          ? isSelected(test)
          : test.getChildren().stream().anyMatch(this::shouldRun);
    }

    @Override
    public String describe() {
      return "the tests that the build runs, and that have not failed";
    }
  }
}
