package callmemaybe.tools;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Our own Jupiter. Engines and listeners on the user's class path may be of another version. */
final class Jupiter {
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

  /** As each test starts, asks whom to tell of its failure, or of null. */
  void run(
      List<DiscoverySelector> tests,
      Function<TestIdentifier, Consumer<Throwable>> onStart,
      BiConsumer<TestIdentifier, Throwable> onClassFailure) {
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
              onClassFailure.accept(test, result.getThrowable().orElseThrow());
            }
          }
        });
  }
}
