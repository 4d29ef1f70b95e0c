package callmemaybe.tools;

import callmemaybe.harness.JunitDriver;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.AssumptionViolatedException;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.opentest4j.TestAbortedException;

/**
 * Runs our own Jupiter. Engines and listeners on the user's class path may be of another version.
 */
public final class Junit5 implements JunitDriver {
  /** How the id of each of its tests starts. */
  static final String ID_PREFIX = "[engine:";

  private final Launcher launcher =
      LauncherFactory.openSession(
              LauncherConfig.builder()
                  .enableTestEngineAutoRegistration(false)
                  .enableLauncherSessionListenerAutoRegistration(false)
                  .enableLauncherDiscoveryListenerAutoRegistration(false)
                  .enablePostDiscoveryFilterAutoRegistration(false)
                  .enableTestExecutionListenerAutoRegistration(false)
                  .addTestEngines(new JupiterTestEngine())
                  .build())
          .getLauncher();

  @Override
  public void runMethods(List<Method> methods, Listener listener) {
    List<DiscoverySelector> tests = new ArrayList<>();
    for (Method method : methods) {
      tests.add(DiscoverySelectors.selectMethod(method.getDeclaringClass(), method));
    }
    run(
        tests,
        test -> listener.started(((MethodSource) test.getSource().orElseThrow()).getMethodName()),
        (group, failure) -> {
          for (Method method : methods) {
            listener.started(method.getName()).accept(failure);
          }
        });
  }

  @Override
  public void runMembers(Class<?> type, List<String> members, Listener listener) {
    run(
        selectMembers(type, members),
        test -> {
          Consumer<Throwable> onEnd = listener.started(memberOf(type, test));
          return failure -> onEnd.accept(isSkip(failure) ? null : failure);
        },
        (group, failure) -> listener.started(memberOf(type, group)).accept(failure));
  }

  @Override
  public void runIds(Class<?> type, List<String> ids, Listener listener) {
    List<DiscoverySelector> tests = new ArrayList<>();
    if (ids.isEmpty()) {
      tests.add(DiscoverySelectors.selectClass(type));
    }
    for (String id : ids) {
      if (id.startsWith(ID_PREFIX)) {
        tests.add(DiscoverySelectors.selectUniqueId(id));
      }
    }
    run(
        tests,
        test -> listener.started(test.getUniqueId()),
        (group, failure) -> listener.started(group.getUniqueId()).accept(failure));
  }

  private void run(
      List<DiscoverySelector> tests,
      Function<TestIdentifier, Consumer<Throwable>> onStart,
      BiConsumer<TestIdentifier, Throwable> onGroupFailure) {
    if (tests.isEmpty()) {
      return;
    }
    launcher.execute(
        LauncherDiscoveryRequestBuilder.request()
            .selectors(tests)
            .enableImplicitConfigurationParameters(false)
            .build(),
        new TestExecutionListener() {
          private Consumer<Throwable> onEnd;

          @Override
          public void executionStarted(TestIdentifier test) {
            if (test.isTest()) {
              onEnd = onStart.apply(test);
            }
          }

          @Override
          public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            if (test.isTest()) {
              onEnd.accept(result.getThrowable().orElse(null));
            } else if (result.getStatus() == TestExecutionResult.Status.FAILED) {
              onGroupFailure.accept(test, result.getThrowable().orElseThrow());
            }
          }
        });
  }

  private static List<DiscoverySelector> selectMembers(Class<?> type, List<String> members) {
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
