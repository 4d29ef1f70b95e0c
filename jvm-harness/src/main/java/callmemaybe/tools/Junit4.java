package callmemaybe.tools;

import java.util.function.BiFunction;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.Result;

/** Runs one JUnit 4 test method, and returns its failure or null. */
public final class Junit4 implements BiFunction<Class<?>, String, Throwable> {
  @Override
  public Throwable apply(Class<?> testClass, String method) {
    Result result = new JUnitCore().run(Request.method(testClass, method));
    if (!result.wasSuccessful()) {
      return result.getFailures().get(0).getException();
    }
    return result.getRunCount() == 1 ? null : new IllegalStateException("the test did not run");
  }
}
