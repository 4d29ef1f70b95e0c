package callmemaybe.tools;

import java.lang.reflect.Method;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;

/**
 * Runs the JUnit 4 tests of a class, and tells of each by the name of its member. The empty name
 * stands for the class itself. The request is the class, and then the members to run, or none for
 * all.
 */
public final class Members4
    implements BiFunction<List<Object>, Function<String, Consumer<Throwable>>, Void> {
  @Override
  public Void apply(List<Object> request, Function<String, Consumer<Throwable>> onStart) {
    Class<?> type = (Class<?>) request.get(0);
    if (!hasWantedTest(type, request)) {
      return null;
    }
    Filter wanted =
        new Filter() {
          @Override
          public boolean shouldRun(Description test) {
            return !test.isTest() || request.size() == 1 || request.contains(memberOf(test));
          }

          @Override
          public String describe() {
            return "the given members";
          }
        };
    JUnitCore junit = new JUnitCore();
    junit.addListener(new Listener4(test -> onStart.apply(memberOf(test))));
    for (Failure failure : junit.run(Request.aClass(type).filterWith(wanted)).getFailures()) {
      if (failure.getDescription().getMethodName() == null) {
        onStart.apply("").accept(failure.getException());
      }
    }
    return null;
  }

  /**
   * A parameterised test has its case in brackets, and a class that JUnit refuses has this name.
   */
  private static String memberOf(Description test) {
    String name = test.getMethodName();
    return name == null || name.equals("initializationError") ? "" : name.split("\\[")[0];
  }

  private static boolean hasWantedTest(Class<?> type, List<Object> request) {
    for (Method method : type.getDeclaredMethods()) {
      boolean isWanted = request.size() == 1 || request.contains(method.getName());
      if (isWanted && method.isAnnotationPresent(Test.class)) {
        return true;
      }
    }
    return false;
  }
}
