package callmemaybe.tools;

import java.util.function.BiFunction;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Runs one Jupiter test method, and returns its failure or null. */
public final class Junit5 implements BiFunction<Class<?>, String, Throwable> {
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
  public Throwable apply(Class<?> testClass, String method) {
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    launcher.execute(
        LauncherDiscoveryRequestBuilder.request()
            .enableImplicitConfigurationParameters(false)
            .selectors(DiscoverySelectors.selectMethod(testClass, method))
            .build(),
        listener);
    TestExecutionSummary summary = listener.getSummary();
    if (!summary.getFailures().isEmpty()) {
      return summary.getFailures().get(0).getException();
    }
    boolean ran = summary.getTestsSucceededCount() == 1;
    return ran ? null : new IllegalStateException("the test did not run");
  }
}
