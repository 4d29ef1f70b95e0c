package callmemaybe.tools;

import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.runner.Description;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** As each test starts, asks whom to tell of its failure, or of null. */
final class Listener4 extends RunListener {
  private final Function<Description, Consumer<Throwable>> onStart;
  private Consumer<Throwable> onEnd;
  private Throwable failure;

  Listener4(Function<Description, Consumer<Throwable>> onStart) {
    this.onStart = onStart;
  }

  @Override
  public void testStarted(Description test) {
    failure = null;
    onEnd = onStart.apply(test);
  }

  @Override
  public void testFailure(Failure failed) {
    failure = failed.getException();
  }

  @Override
  public void testFinished(Description test) {
    onEnd.accept(failure);
  }
}
