package callmemaybe.tools;

import java.lang.reflect.Method;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** As {@link Junit4}, for Jupiter. */
public final class Junit5
    implements BiFunction<List<Method>, Function<String, Consumer<Throwable>>, Void> {
  /** Engines and listeners on the user's class path may be of another JUnit version. */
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
  public Void apply(List<Method> methods, Function<String, Consumer<Throwable>> onStart) {
    LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
    for (Method method : methods) {
      request.selectors(DiscoverySelectors.selectMethod(method.getDeclaringClass(), method));
    }
    launcher.execute(
        request.enableImplicitConfigurationParameters(false).build(),
        new TestExecutionListener() {
          private Consumer<Throwable> onEnd;

          @Override
          public void executionStarted(TestIdentifier test) {
            if (test.isTest()) {
              onEnd =
                  onStart.apply(((MethodSource) test.getSource().orElseThrow()).getMethodName());
            }
          }

          @Override
          public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            if (test.isTest()) {
              onEnd.accept(result.getThrowable().orElse(null));
            }
          }
        });
    return null;
  }
}
