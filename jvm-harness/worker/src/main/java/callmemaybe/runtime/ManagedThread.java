package callmemaybe.runtime;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.concurrent.locks.LockSupport;

/** A thread that a sequence has started, and where it stands. {@link Threads} schedules it. */
final class ManagedThread {
  enum Place {
    RUNNING,
    /** It waits for its turn. */
    AT_GATE,

    PARKED,
    /** In {@code Object.wait}. */
    ON_MONITOR
  }

  static final long NEVER = Long.MAX_VALUE;

  /** A wait that no hook has seen may be about to end, so it has to last a while. */
  private static final long NANOS_OF_UNKNOWN_WAIT = 200_000;

  final Thread thread;

  /** The statement that has started it. */
  final int statement;

  volatile Place place = Place.RUNNING;
  volatile boolean hasPermit;
  volatile boolean isAbandoned;

  /** When its wait ends, on the clock of {@link Timers}, and whether that time has come. */
  volatile long deadline = NEVER;

  volatile boolean isDue;
  volatile Object monitor;

  int exemptions;

  /** It parks for the harness's sake, which the hook has to let through. */
  volatile boolean isInHarness;

  private long lastSeenRunning = System.nanoTime();

  ManagedThread(Thread thread, int statement) {
    this.thread = thread;
    this.statement = statement;
  }

  void reallyPark(long nanos) {
    isInHarness = true;
    LockSupport.parkNanos(nanos);
    isInHarness = false;
  }

  boolean isWoken() {
    return hasPermit || isDue || isAbandoned || thread.isInterrupted();
  }

  /** Before Java 19, {@code join} holds a lock that a thread needs in order to count as dead. */
  static boolean hasEnded(Thread thread) {
    return thread.getThreadGroup() == null;
  }

  /** Whether it will do nothing until another thread does something. */
  boolean isResting(boolean hasTurn) {
    Place now = place;
    Thread.State state = thread.getState();
    if (state == Thread.State.NEW || hasEnded(thread)) {
      return true;
    }
    if (now == Place.AT_GATE) {
      lastSeenRunning = System.nanoTime();
      return !hasTurn;
    }
    if (now == Place.PARKED) {
      return !isWoken() && place == now;
    }
    if (state == Thread.State.RUNNABLE) {
      lastSeenRunning = System.nanoTime();
      return false;
    }
    if (state == Thread.State.BLOCKED) {
      return isLockTaken();
    }
    boolean hasLasted = System.nanoTime() - lastSeenRunning > NANOS_OF_UNKNOWN_WAIT;
    return !thread.isInterrupted() && (now == Place.ON_MONITOR || (hasLasted && !isInHarness));
  }

  // Thread.threadId needs Java 19.
  @SuppressWarnings("deprecation")
  private boolean isLockTaken() {
    ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId());
    return info != null
        && info.getThreadState() == Thread.State.BLOCKED
        && info.getLockOwnerId() >= 0
        && info.getLockOwnerId() != thread.getId();
  }
}
