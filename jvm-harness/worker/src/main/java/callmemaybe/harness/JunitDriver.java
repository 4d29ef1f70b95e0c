package callmemaybe.harness;

import java.lang.reflect.Method;
import java.util.List;
import java.util.function.Consumer;

/**
 * Runs tests under one generation of JUnit. The drivers are in {@code callmemaybe.tools}, where a
 * {@link ToolLoader} lets them see JUnit. A driver passes over the other generation's tests.
 */
public interface JunitDriver {
  /** Hears of each test, under the kind of name that it was asked for by. */
  interface Listener {
    /** Returns whom to tell of the test's failure, or of null, when it ends. */
    Consumer<Throwable> started(String name);
  }

  /** Runs test methods of one class. JUnit 4 keeps their order. */
  void runMethods(List<Method> methods, Listener listener);

  /**
   * Runs the tests in these members of a class, or in all if none is named. A member is a method or
   * a nested class. A failure of the class itself has the empty name.
   */
  void runMembers(Class<?> type, List<String> members, Listener listener);

  /**
   * Runs the tests with these ids, or all of the class if there is none. Each case of a
   * parameterised test has an id of its own.
   */
  void runIds(Class<?> type, List<String> ids, Listener listener);
}
