package callmemaybe.runtime;

import java.util.Arrays;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Runs the threads that a sequence starts one at a time, when the runner says so. The search then
 * repeats, and each imagined machine has another schedule, which shows the values that are a race.
 *
 * <p>A step is a method call, a round of a loop or a branch of the subject's.
 */
public final class Threads {
  private static final int MOST_THREADS = 24;

  /** Enough for threads to do what they were given, and cheap for those that never end. */
  private static final int USUAL_STEPS = 300;

  /** Threads that have taken so many in a sequence never end, and get no more unless awaited. */
  private static final int STEPS_IN_SEQUENCE = 1000;

  private static final int MOST_STEPS = 5000;
  private static final int MOST_TIMERS = 3;

  /** A busy machine could use up a shorter one. */
  private static final long SHORTEST_TIMEOUT = TimeUnit.SECONDS.toNanos(5);

  private static final long LONGEST_TURN = TimeUnit.SECONDS.toNanos(2);

  private static final long POLL = TimeUnit.MILLISECONDS.toNanos(2);

  /** What makes {@code Unsafe.park} return at once. */
  private static final long NO_TIME = -1;

  private static final ManagedThread[] NONE = {};
  private static final BooleanSupplier NEVER_OVER = () -> false;

  /** Whether the sequence has started a thread. */
  static boolean any;

  private static volatile ManagedThread[] started = NONE;

  /** Those that have outlived their sequence, and die at their next step. */
  private static volatile ManagedThread[] abandoned = NONE;

  private static volatile ManagedThread turn;
  private static volatile boolean isDispatching;
  private static volatile boolean runnerHasPermit;
  private static int stepsLeft;
  private static int stepsTaken;
  private static int nextInLine;
  private static int choices;

  private Threads() {}

  static ManagedThread[] all() {
    return started;
  }

  /** Null on a thread that no sequence has started. */
  static ManagedThread current() {
    ManagedThread own = find(started, Thread.currentThread());
    return own == null ? find(abandoned, Thread.currentThread()) : own;
  }

  private static ManagedThread find(ManagedThread[] among, Thread thread) {
    for (ManagedThread managed : among) {
      if (managed.thread == thread) {
        return managed;
      }
    }
    return null;
  }

  public static boolean exist() {
    return started.length > 0;
  }

  public static boolean isDispatching() {
    return isDispatching;
  }

  /** The hook of {@code Thread.start}. */
  public static void starting(Thread thread) {
    ManagedThread parent = current();
    if (parent != null && parent.isAbandoned) {
      throw new Stop();
    }
    if (!Guard.watching() || Guard.initialising > 0 || Guard.isJdkHousekeeping(Hazard.THREAD)) {
      return;
    }
    boolean isOfCommonPool =
        thread instanceof ForkJoinWorkerThread
            && ((ForkJoinWorkerThread) thread).getPool() == ForkJoinPool.commonPool();
    if (isOfCommonPool || started.length == MOST_THREADS) {
      throw Guard.stop(Hazard.THREAD, "Thread.start");
    }
    started = with(started, new ManagedThread(thread, Probes.statement()));
    any = true;
  }

  /** The hook of {@code Thread.run}. A task of the JDK's own takes no step that would hold it. */
  public static void running() {
    if (started.length > 0) {
      step();
    }
  }

  private static ManagedThread[] with(ManagedThread[] some, ManagedThread another) {
    ManagedThread[] more = Arrays.copyOf(some, some.length + 1);
    more[some.length] = another;
    return more;
  }

  /** Holds a managed thread until it may take a step. Returns false on any other. */
  static boolean step() {
    ManagedThread self = current();
    if (self == null) {
      return false;
    }
    // Other threads would wait for the class in a way that nothing shows.
    boolean mayGoOn = Guard.initialiser == self.thread || (turn == self && stepsLeft-- > 0);
    if (!mayGoOn && !self.isAbandoned) {
      if (turn == self) {
        turn = null;
      }
      self.place = ManagedThread.Place.AT_GATE;
      wakeDispatcher(self);
      while (turn != self && !self.isAbandoned && !isRunnerStuck()) {
        self.reallyPark(POLL);
      }
      self.place = ManagedThread.Place.RUNNING;
    }
    if (self.isAbandoned) {
      throw new Stop();
    }
    return true;
  }

  /** The runner would find out by itself, but later. */
  private static void wakeDispatcher(ManagedThread self) {
    if (isDispatching) {
      self.isInHarness = true;
      LockSupport.unpark(Guard.runner);
      self.isInHarness = false;
    }
  }

  /** It may need a monitor that a managed thread holds. */
  private static boolean isRunnerStuck() {
    Thread.State state = Guard.runner.getState();
    return state == Thread.State.BLOCKED || (state == Thread.State.WAITING && !isDispatching);
  }

  /** Called at each step of the runner's. On other machines, threads now and then get ahead. */
  static void preempt() {
    if (mayPreempt() && Sources.variation().choice(choices++, 32) == 0) {
      run(someSteps(), NEVER_OVER);
    }
  }

  /** Called after a call that may have given another thread work, which it may then do at once. */
  public static void handedOver() {
    if (any
        && Thread.currentThread() == Guard.runner
        && mayPreempt()
        && Sources.variation().choice(choices++, 2) == 0) {
      // A short timer that has just been set may go off before the call has gone on.
      runWithTimers(USUAL_STEPS, Timers.HICCUP, NEVER_OVER);
    }
  }

  private static boolean mayPreempt() {
    Variation variation = Sources.variation();
    return variation.variesSchedule()
        && !variation.isSlowToStartThreads()
        && stepsTaken < STEPS_IN_SEQUENCE
        && Guard.watching()
        && Guard.initialising == 0;
  }

  private static int someSteps() {
    Variation variation = Sources.variation();
    return variation.choice(choices++, 1 << variation.choice(choices++, 10));
  }

  /** Lets the managed threads go on between two statements, as far as this machine would. */
  public static void afterStatement() {
    if (!any || stepsTaken > STEPS_IN_SEQUENCE) {
      return;
    }
    int taint = Sources.taintSoFar();
    Variation variation = Sources.variation();
    if (!variation.variesSchedule()) {
      runWithTimers(USUAL_STEPS, Timers.MOMENT, NEVER_OVER);
    } else if (!variation.isSlowToStartThreads()) {
      boolean stalls = variation.choice(choices++, 3) == 0;
      runWithTimers(stalls ? USUAL_STEPS : someSteps(), stalls ? Timers.STALL : 0, NEVER_OVER);
    }
    // The call has returned, so its value does not come from what other threads have read since.
    Sources.untaint((Sources.CLOCK | Sources.RANDOM) & ~taint);
  }

  /** Stands for a test's wait until a value is what it expects. */
  public static void awaitAll() {
    Variation variation = Sources.variation();
    // What still changes in the end is nothing to wait for.
    int more = variation.variesSchedule() ? someSteps() : 0;
    runWithTimers(USUAL_STEPS + more, more % 2 == 0 ? Timers.MOMENT : Timers.STALL, NEVER_OVER);
  }

  private static void runWithTimers(int steps, long horizon, BooleanSupplier isOver) {
    run(steps, isOver);
    for (int fired = 0; fired < MOST_TIMERS && !isOver.getAsBoolean(); fired++) {
      if (!Timers.fireNext(horizon)) {
        return;
      }
      run(steps, isOver);
    }
  }

  private static void run(int steps, BooleanSupplier isOver) {
    Variation variation = Sources.variation();
    int longestSlice =
        variation.variesSchedule() ? 1 << variation.choice(choices++, 8) : USUAL_STEPS / 2;
    isDispatching = true;
    Guard.beginExemption();
    try {
      awaitRest();
      int left = steps;
      for (ManagedThread next;
          left > 0 && !isOver.getAsBoolean() && (next = nextAtGate()) != null; ) {
        // Short slices are costly, and the first ones show the most.
        int slice = Math.min(left, Math.max(longestSlice, steps - left));
        stepsLeft = slice - 1;
        turn = next;
        LockSupport.unpark(next.thread);
        awaitRest();
        turn = null;
        int taken = slice - Math.max(stepsLeft, 0);
        left -= taken;
        stepsTaken += taken;
      }
    } finally {
      Guard.endExemption();
      isDispatching = false;
    }
  }

  private static ManagedThread nextAtGate() {
    ManagedThread[] line = started;
    for (int tried = 0; tried < line.length; tried++) {
      ManagedThread managed = line[nextInLine++ % line.length];
      if (managed.place == ManagedThread.Place.AT_GATE) {
        return managed;
      }
    }
    return null;
  }

  private static void awaitRest() {
    long start = System.nanoTime();
    // One that was resting may have been woken by one that is resting now.
    while (!areResting() || !areResting()) {
      long waited = System.nanoTime() - start;
      if (waited > LONGEST_TURN) {
        throw Guard.stop(Hazard.THREAD, Hazard.BLOCKED);
      }
      LockSupport.parkNanos(Math.min(1 + waited / 8, POLL));
    }
  }

  private static boolean areResting() {
    for (ManagedThread managed : started) {
      if (!managed.isResting(turn == managed)) {
        return false;
      }
    }
    return true;
  }

  /** Filters the time for which {@code LockSupport} parks. Zero is for ever. */
  public static long parking(long nanos) {
    if (Thread.currentThread() == Guard.runner) {
      if (isDispatching || !awaitOnRunner(nanos, () -> runnerHasPermit, "LockSupport.park")) {
        return nanos;
      }
      runnerHasPermit = false;
      return NO_TIME;
    }
    ManagedThread self = current();
    if (self == null || self.isInHarness) {
      return nanos;
    }
    Timers.beginWait(self, nanos);
    self.place = ManagedThread.Place.PARKED;
    wakeDispatcher(self);
    while (!self.isWoken()) {
      self.reallyPark(LONGEST_TURN);
    }
    self.place = ManagedThread.Place.RUNNING;
    self.hasPermit = false;
    Timers.endWait(self);
    step();
    return NO_TIME;
  }

  /** The hook of {@code LockSupport.unpark}. */
  public static void unparking(Thread thread) {
    if (started.length == 0 || (isDispatching && Thread.currentThread() == Guard.runner)) {
      return;
    }
    ManagedThread managed = find(started, thread);
    if (managed != null) {
      managed.hasPermit = true;
    } else if (thread == Guard.runner && (current() == null || !current().isInHarness)) {
      runnerHasPermit = true;
    }
  }

  /** The hook of {@code Thread.join}. */
  public static void joining(Thread thread, long millis) {
    if (Thread.currentThread() == Guard.runner) {
      BooleanSupplier isOver = () -> !thread.isAlive() || ManagedThread.hasEnded(thread);
      awaitOnRunner(TimeUnit.MILLISECONDS.toNanos(millis), isOver, "Thread.join");
    }
  }

  /** Returns false if the wait is not the subject's, and throws if no managed thread ends it. */
  private static boolean awaitOnRunner(long timeout, BooleanSupplier isOver, String what) {
    if (any && Guard.watching() && (timeout == 0 || timeout >= SHORTEST_TIMEOUT)) {
      runWithTimers(MOST_STEPS, Timers.MOMENT, isOver);
      if (isOver.getAsBoolean()) {
        return true;
      }
    }
    Guard.refuse(Hazard.WAIT, what);
    return false;
  }

  /** Gives the managed threads time to end. */
  public static void awaitEnd() {
    if (any) {
      runWithTimers(MOST_STEPS, Timers.MOMENT, NEVER_OVER);
    }
  }

  /** The statement that has started the first managed thread that is still alive, or -1. */
  public static int firstAlive() {
    for (ManagedThread managed : started) {
      if (managed.thread.getState() != Thread.State.TERMINATED && managed.thread.isAlive()) {
        return managed.statement;
      }
    }
    return -1;
  }

  /** Ends the managed threads that are left, as far as they let themselves be ended. */
  public static void endSequence() {
    if (!any) {
      return;
    }
    abandoned =
        Arrays.stream(abandoned).filter(old -> old.thread.isAlive()).toArray(ManagedThread[]::new);
    for (ManagedThread managed : started) {
      abandoned = with(abandoned, managed);
      managed.isAbandoned = true;
    }
    for (ManagedThread managed : started) {
      managed.thread.interrupt();
    }
    for (ManagedThread managed : started) {
      awaitDeath(managed.thread);
    }
    started = NONE;
    any = false;
    runnerHasPermit = false;
    stepsTaken = 0;
    nextInLine = 0;
    choices = 0;
    Timers.endSequence();
  }

  private static void awaitDeath(Thread thread) {
    try {
      thread.join(100);
    } catch (InterruptedException bySubject) {
      // It counts among the background threads then, and the worker is replaced.
    }
  }
}
