package callmemaybe.tools;

import callmemaybe.harness.JunitDriver;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import junit.framework.TestCase;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.Result;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs JUnit 3 and 4 tests, with whatever runner their class asks for. */
public final class Junit4 implements JunitDriver {
  @Override
  public void runMethods(List<Method> methods, Listener listener) {
    Map<String, Integer> positions = new HashMap<>();
    for (Method method : methods) {
      positions.put(method.getName(), positions.size());
    }
    Comparator<Description> order =
        Comparator.comparing(test -> positions.getOrDefault(test.getMethodName(), 0));
    Request request =
        select(
            methods.get(0).getDeclaringClass(),
            test -> positions.containsKey(test.getMethodName()));
    run(request.sortWith(order), Description::getMethodName, listener);
  }

  @Override
  public void runMembers(Class<?> type, List<String> members, Listener listener) {
    if (!declaresTest(type, members)) {
      return;
    }
    Request request = select(type, test -> isAmong(members, memberOf(test)));
    for (Failure failure : run(request, Junit4::memberOf, listener).getFailures()) {
      if (failure.getDescription().getMethodName() == null) {
        listener.started("").accept(failure.getException());
      }
    }
  }

  @Override
  public void runIds(Class<?> type, List<String> ids, Listener listener) {
    boolean areJupiters = !ids.isEmpty() && ids.get(0).startsWith(Junit5.ID_PREFIX);
    if (hasTests(type) && !areJupiters) {
      Request request = select(type, test -> isAmong(ids, test.getDisplayName()));
      run(request, Description::getDisplayName, listener);
    }
  }

  private static boolean isAmong(List<String> wanted, String name) {
    return wanted.isEmpty() || wanted.contains(name);
  }

  private static Request select(Class<?> type, Predicate<Description> isWanted) {
    Filter filter =
        new Filter() {
          @Override
          public boolean shouldRun(Description test) {
            return test.isTest()
                ? isWanted.test(test)
                : test.getChildren().stream().anyMatch(this::shouldRun);
          }

          @Override
          public String describe() {
            return "the given tests";
          }
        };
    return Request.aClass(type).filterWith(filter);
  }

  private static Result run(
      Request request, Function<Description, String> nameOf, Listener listener) {
    JUnitCore junit = new JUnitCore();
    junit.addListener(
        new RunListener() {
          private Consumer<Throwable> onEnd;
          private Throwable failure;

          @Override
          public void testStarted(Description test) {
            failure = null;
            onEnd = listener.started(nameOf.apply(test));
          }

          @Override
          public void testFailure(Failure failed) {
            failure = failed.getException();
          }

          @Override
          public void testFinished(Description test) {
            onEnd.accept(failure);
          }
        });
    return junit.run(request);
  }

  /**
   * A parameterised test has its case in brackets, and a class that JUnit refuses has this name.
   */
  private static String memberOf(Description test) {
    String name = test.getMethodName();
    return name == null || name.equals("initializationError") ? "" : name.split("\\[")[0];
  }

  private static boolean declaresTest(Class<?> type, List<String> members) {
    for (Method method : type.getDeclaredMethods()) {
      if (isAmong(members, method.getName()) && method.isAnnotationPresent(Test.class)) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasTests(Class<?> type) {
    boolean hasTests = TestCase.class.isAssignableFrom(type);
    for (Method method : type.getMethods()) {
      hasTests |= method.isAnnotationPresent(Test.class);
    }
    return hasTests && !Modifier.isAbstract(type.getModifiers());
  }
}
