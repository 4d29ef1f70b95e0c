package callmemaybe.runtime;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A managed thread's sleep or timed wait ends only when the runner moves the clocks ahead. */
public final class Timers {
  /** A test may wait so long for a timer. */
  static final long MOMENT = TimeUnit.MILLISECONDS.toNanos(20);

  /** A busy machine may hold a test up for so long, while timers go off. */
  static final long STALL = TimeUnit.SECONDS.toNanos(30);

  /** So long it may hold up a single call. */
  static final long HICCUP = TimeUnit.SECONDS.toNanos(1);

  /** How far the clocks have been moved ahead, in all and before this sequence. */
  private static volatile long ahead;

  private static long aheadBefore;
  private static long slept;

  private Timers() {}

  /** The clock of the JDK's timers. */
  public static long nanoTime() {
    return System.nanoTime() + ahead;
  }

  public static long currentTimeMillis() {
    return System.currentTimeMillis() + TimeUnit.NANOSECONDS.toMillis(ahead);
  }

  static long millisInSequence() {
    return TimeUnit.NANOSECONDS.toMillis(ahead - aheadBefore);
  }

  static void beginCall() {
    slept = 0;
  }

  static void endSequence() {
    aheadBefore = ahead;
  }

  static void beginWait(ManagedThread managed, long nanos) {
    managed.deadline = nanos <= 0 || nanos > STALL ? ManagedThread.NEVER : ahead + nanos;
  }

  static void endWait(ManagedThread managed) {
    managed.deadline = ManagedThread.NEVER;
    managed.isDue = false;
    managed.monitor = null;
  }

  /** Ends the earliest wait, if it is no further off than the horizon. */
  static boolean fireNext(long horizon) {
    ManagedThread first = null;
    long deadline = ManagedThread.NEVER;
    for (ManagedThread managed : Threads.all()) {
      if (managed.deadline < deadline) {
        deadline = managed.deadline;
        first = managed;
      }
    }
    if (first == null || deadline - ahead > horizon) {
      return false;
    }
    ahead = Math.max(ahead, deadline);
    first.deadline = ManagedThread.NEVER;
    first.isDue = true;
    Object monitor = first.monitor;
    if (monitor == null) {
      LockSupport.unpark(first.thread);
    } else {
      synchronized (monitor) {
        monitor.notifyAll();
      }
    }
    return true;
  }

  /** Stands for {@code Thread.sleep}. The runner skips a short nap, which would slow the search. */
  public static void sleep(long millis) throws InterruptedException {
    long nanos = TimeUnit.MILLISECONDS.toNanos(millis);
    if (millis < 0 || Thread.currentThread().isInterrupted()) {
      Thread.sleep(millis);
    } else if (Threads.current() != null) {
      sleepOnManagedThread(nanos);
    } else if (!Guard.watching()) {
      Thread.sleep(millis);
    } else if (nanos > MOMENT || (slept += nanos + 1_000_000) > MOMENT) {
      throw Guard.stop(Hazard.WAIT, "Thread.sleep");
    } else {
      Threads.afterStatement();
    }
  }

  /** Stands for {@code TimeUnit.sleep}. */
  public static void sleep(TimeUnit unit, long time) throws InterruptedException {
    sleep(Math.max(0, unit.toMillis(time)));
  }

  private static void sleepOnManagedThread(long nanos) throws InterruptedException {
    for (long start = ahead; ahead - start < nanos; ) {
      LockSupport.parkNanos(nanos - (ahead - start));
      if (Thread.interrupted()) {
        throw new InterruptedException("sleep interrupted");
      }
    }
  }

  /** Stands for {@code Object.wait}, as do its overloads. */
  public static void waitOn(Object monitor, long millis) throws InterruptedException {
    ManagedThread self = Threads.current();
    if (self == null || millis < 0) {
      Guard.refuse(Hazard.WAIT, "Object.wait");
      monitor.wait(millis);
      return;
    }
    Threads.step();
    self.monitor = monitor;
    beginWait(self, TimeUnit.MILLISECONDS.toNanos(millis));
    self.place = ManagedThread.Place.ON_MONITOR;
    try {
      monitor.wait();
    } finally {
      self.place = ManagedThread.Place.RUNNING;
      endWait(self);
      Threads.step();
    }
  }

  public static void waitOn(Object monitor) throws InterruptedException {
    waitOn(monitor, 0);
  }

  public static void waitOn(Object monitor, long millis, int nanos) throws InterruptedException {
    waitOn(monitor, nanos > 0 && millis < Long.MAX_VALUE ? millis + 1 : millis);
  }
}
