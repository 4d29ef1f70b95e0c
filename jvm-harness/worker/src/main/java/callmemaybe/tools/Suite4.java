package callmemaybe.tools;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import junit.framework.TestCase;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;

/**
 * Runs the JUnit 3 and 4 tests of a class, with whatever runner it asks for. The request is the
 * class, and then the ids of the tests to run, or none for all.
 */
public final class Suite4
    implements BiFunction<List<Object>, Function<String, Consumer<Throwable>>, Void> {
  @Override
  public Void apply(List<Object> request, Function<String, Consumer<Throwable>> onStart) {
    Class<?> type = (Class<?>) request.get(0);
    if (!hasTests(type)
        || (request.size() > 1 && request.get(1).toString().startsWith("[engine:"))) {
      return null;
    }
    Filter wanted =
        new Filter() {
          @Override
          public boolean shouldRun(Description test) {
            return test.isTest()
                ? request.size() == 1 || request.contains(test.getDisplayName())
                : test.getChildren().stream().anyMatch(this::shouldRun);
          }

          @Override
          public String describe() {
            return "the given tests";
          }
        };
    JUnitCore junit = new JUnitCore();
    junit.addListener(new Listener4(test -> onStart.apply(test.getDisplayName())));
    junit.run(Request.aClass(type).filterWith(wanted));
    return null;
  }

  private static boolean hasTests(Class<?> type) {
    boolean hasTests = TestCase.class.isAssignableFrom(type);
    for (Method method : type.getMethods()) {
      hasTests |= method.isAnnotationPresent(Test.class);
    }
    return hasTests && !Modifier.isAbstract(type.getModifiers());
  }
}
