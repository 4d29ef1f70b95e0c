package callmemaybe.tools;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.discovery.DiscoverySelectors;

/** As {@link Suite4}, for Jupiter. */
public final class Suite5
    implements BiFunction<List<Object>, Function<String, Consumer<Throwable>>, Void> {
  private final Jupiter jupiter = new Jupiter();

  @Override
  public Void apply(List<Object> request, Function<String, Consumer<Throwable>> onStart) {
    List<DiscoverySelector> tests = new ArrayList<>();
    if (request.size() == 1) {
      tests.add(DiscoverySelectors.selectClass((Class<?>) request.get(0)));
    }
    for (Object id : request.subList(1, request.size())) {
      if (id.toString().startsWith("[engine:")) {
        tests.add(DiscoverySelectors.selectUniqueId(id.toString()));
      }
    }
    if (!tests.isEmpty()) {
      jupiter.run(
          tests,
          test -> onStart.apply(test.getUniqueId()),
          (group, failure) -> onStart.apply(group.getUniqueId()).accept(failure));
    }
    return null;
  }
}
