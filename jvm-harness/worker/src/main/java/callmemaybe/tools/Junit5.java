package callmemaybe.tools;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;

/** As {@link Junit4}, for Jupiter. */
public final class Junit5
    implements BiFunction<List<Method>, Function<String, Consumer<Throwable>>, Void> {
  private final Jupiter jupiter = new Jupiter();

  @Override
  public Void apply(List<Method> methods, Function<String, Consumer<Throwable>> onStart) {
    List<DiscoverySelector> tests = new ArrayList<>();
    for (Method method : methods) {
      tests.add(DiscoverySelectors.selectMethod(method.getDeclaringClass(), method));
    }
    jupiter.run(
        tests,
        test -> onStart.apply(((MethodSource) test.getSource().orElseThrow()).getMethodName()),
        (group, failure) ->
            methods.forEach(method -> onStart.apply(method.getName()).accept(failure)));
    return null;
  }
}
