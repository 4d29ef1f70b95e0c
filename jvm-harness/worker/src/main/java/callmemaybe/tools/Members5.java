package callmemaybe.tools;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.AssumptionViolatedException;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestIdentifier;
import org.opentest4j.TestAbortedException;

/** As {@link Members4}, for Jupiter. The tests of a nested class count as that member's. */
public final class Members5
    implements BiFunction<List<Object>, Function<String, Consumer<Throwable>>, Void> {
  private final Jupiter jupiter = new Jupiter();

  @Override
  public Void apply(List<Object> request, Function<String, Consumer<Throwable>> onStart) {
    Class<?> type = (Class<?>) request.get(0);
    jupiter.run(
        selectors(type, request.subList(1, request.size())),
        test -> {
          Consumer<Throwable> onEnd = onStart.apply(memberOf(type, test));
          return failure -> onEnd.accept(isSkip(failure) ? null : failure);
        },
        (group, failure) -> onStart.apply(memberOf(type, group)).accept(failure));
    return null;
  }

  private static List<DiscoverySelector> selectors(Class<?> type, List<Object> members) {
    if (members.isEmpty()) {
      return List.of(DiscoverySelectors.selectClass(type));
    }
    List<DiscoverySelector> selectors = new ArrayList<>();
    for (Method method : type.getDeclaredMethods()) {
      if (members.contains(method.getName())) {
        selectors.add(DiscoverySelectors.selectMethod(type, method));
      }
    }
    for (Class<?> nested : type.getDeclaredClasses()) {
      if (members.contains(nested.getSimpleName())) {
        selectors.add(DiscoverySelectors.selectClass(nested));
      }
    }
    return selectors;
  }

  private static boolean isSkip(Throwable failure) {
    return failure instanceof TestAbortedException
        || failure instanceof AssumptionViolatedException;
  }

  private static String memberOf(Class<?> type, TestIdentifier test) {
    TestSource source = test.getSource().orElse(null);
    String owner = "";
    String method = "";
    if (source instanceof MethodSource) {
      owner = ((MethodSource) source).getClassName();
      method = ((MethodSource) source).getMethodName();
    } else if (source instanceof ClassSource) {
      owner = ((ClassSource) source).getClassName();
    }
    String outer = type.getName() + "$";
    return owner.startsWith(outer) ? owner.substring(outer.length()).split("\\$")[0] : method;
  }
}
