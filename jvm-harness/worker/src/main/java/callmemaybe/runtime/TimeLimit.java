package callmemaybe.runtime;

import java.lang.reflect.Field;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Makes JUnit's time limits count the time that a test gets, not that on the wall. Else a busy
 * machine would turn a slow call into a hang.
 */
public final class TimeLimit {
  private static final long PERIOD_MILLIS = 10;

  /** A hang's test has to fail on a faster machine too. */
  private static final int MARGIN = 2;

  /** Covers a thread that blocks in native code, and so looks as if it ran. */
  private static final int WALL_FACTOR = 30;

  private static Thread junit;
  private static Runnable heartbeat;

  private TimeLimit() {}

  /** Takes over the waits of this thread, which runs JUnit. */
  public static void adoptThread(Runnable showsLife) {
    junit = Thread.currentThread();
    heartbeat = showsLife;
  }

  /** The hook of {@code FutureTask.get}, with which JUnit 4 and Jupiter wait for a test. */
  public static void await(FutureTask<?> task, long timeout, TimeUnit unit)
      throws InterruptedException, TimeoutException {
    if (Thread.currentThread() != junit) {
      return;
    }
    long limit = Math.min(unit.toMillis(timeout), Integer.MAX_VALUE);
    long computed = 0;
    long blocked = 0;
    for (long waited = 0; !task.isDone(); waited += PERIOD_MILLIS) {
      if (computed + blocked > MARGIN * limit || waited > WALL_FACTOR * limit) {
        throw new TimeoutException();
      }
      Thread.sleep(PERIOD_MILLIS);
      heartbeat.run();
      Thread test = threadOf(task);
      if (test != null) {
        computed = Math.max(computed, CpuTime.millis(test));
        blocked += test.getState() == Thread.State.RUNNABLE ? 0 : PERIOD_MILLIS;
      }
    }
  }

  private static Thread threadOf(FutureTask<?> task) {
    try {
      Field runner = FutureTask.class.getDeclaredField("runner");
      runner.setAccessible(true);
      return (Thread) runner.get(task);
    } catch (ReflectiveOperationException hidden) {
      throw new IllegalStateException("this JDK's FutureTask has no runner", hidden);
    }
  }
}
