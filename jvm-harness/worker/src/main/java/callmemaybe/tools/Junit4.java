package callmemaybe.tools;

import java.lang.reflect.Method;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;

/**
 * Runs JUnit 4 test methods of one class, in order. As each starts, the function is given its name,
 * and returns what is to be told of its failure, or of null.
 */
public final class Junit4
    implements BiFunction<List<Method>, Function<String, Consumer<Throwable>>, Void> {
  @Override
  public Void apply(List<Method> methods, Function<String, Consumer<Throwable>> onStart) {
    Map<String, Integer> positions = new HashMap<>();
    for (Method method : methods) {
      positions.put(method.getName(), positions.size());
    }
    JUnitCore junit = new JUnitCore();
    junit.addListener(new Listener4(test -> onStart.apply(test.getMethodName())));
    Filter wanted =
        new Filter() {
          @Override
          public boolean shouldRun(Description test) {
            return !test.isTest() || positions.containsKey(test.getMethodName());
          }

          @Override
          public String describe() {
            return "the given methods";
          }
        };
    Comparator<Description> order =
        Comparator.comparing(test -> positions.getOrDefault(test.getMethodName(), 0));
    junit.run(
        Request.aClass(methods.get(0).getDeclaringClass()).filterWith(wanted).sortWith(order));
    return null;
  }
}
