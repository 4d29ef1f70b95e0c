package callmemaybe.harness;

import callmemaybe.runtime.CpuTime;
import callmemaybe.runtime.Guard;
import callmemaybe.runtime.Hazard;
import callmemaybe.runtime.Threads;

/**
 * Deals with the calls that neither fuel nor a hook stops: waits and loops inside the JDK. It also
 * tells the supervisor what outlives a call: threads, and a full heap.
 */
final class Watchdog implements Runnable {
  private static final long PERIOD_MILLIS = 25;
  private static final long BUSY_MILLIS = 600;
  private static final long FUEL_PER_MILLI = 10_000;

  /** A call that gets no CPU time at all, such as a read in native code, has so much longer. */
  private static final int BLOCKED_FACTOR = 8;

  private static final double FULL_HEAP = 0.9;

  private static final int INITIALISING_FACTOR = 10;

  private final Progress progress;
  private final Thread runner = Thread.currentThread();
  private final int threadsAtStart = runner.getThreadGroup().activeCount();

  /** How long a call may compute, or zero between batches. */
  private volatile long allowedMillis;

  private Watchdog(Progress progress) {
    this.progress = progress;
  }

  static Watchdog start(Progress progress) {
    Watchdog watchdog = new Watchdog(progress);
    // Outside the runner's group, where the subject could find and interrupt it.
    Thread thread = new Thread(watchdog.runner.getThreadGroup().getParent(), watchdog, "watchdog");
    thread.setDaemon(true);
    thread.start();
    return watchdog;
  }

  void watch(long fuel) {
    allowedMillis = BUSY_MILLIS + fuel / FUEL_PER_MILLI;
  }

  /** Ends the watch on a batch, and looks at what the batch has left behind. */
  void rest() {
    allowedMillis = 0;
    ManagedBeans.unregister();
    if (isHeapFull()) {
      // Between batches, all that the sequences have made is garbage.
      System.gc();
      if (isHeapFull()) {
        progress.noteFullHeap();
      }
    }
    countThreads();
  }

  private static boolean isHeapFull() {
    Runtime runtime = Runtime.getRuntime();
    return runtime.totalMemory() - runtime.freeMemory() > FULL_HEAP * runtime.maxMemory();
  }

  private void countThreads() {
    // Those that a sequence starts end with it.
    int beat = progress.beat();
    boolean isQuiet = !Threads.exist();
    int count = runner.getThreadGroup().activeCount() - threadsAtStart;
    if (isQuiet && !Threads.exist() && beat == progress.beat()) {
      progress.noteThreads(count);
    }
  }

  @Override
  public void run() {
    while (true) {
      try {
        int beat = progress.beat();
        Thread.sleep(PERIOD_MILLIS);
        countThreads();
        if (isStill(beat)) {
          follow(beat);
        }
      } catch (InterruptedException | OutOfMemoryError causedByTheSubject) {
        // The watch goes on.
      }
    }
  }

  private boolean isStill(int beat) {
    return allowedMillis > 0 && progress.beat() == beat;
  }

  private void follow(int beat) throws InterruptedException {
    long cpuAtStart = -1;
    long lastCpu = -1;
    long blocked = 0;
    int waits = 0;
    for (long waited = 0; isStill(beat); waited += PERIOD_MILLIS) {
      countThreads();
      Thread.State state = runner.getState();
      boolean isWaiting = state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING;
      waits = isWaiting && !Threads.isDispatching() ? waits + 1 : 0;
      if (waits > 1) {
        Guard.mark(Hazard.WAIT, Hazard.BLOCKED);
        runner.interrupt();
      }
      if (waited >= 4 * PERIOD_MILLIS) {
        // The clock on the wall does not count, as it would make a busy machine end a healthy call.
        long cpu = CpuTime.millis(runner);
        cpuAtStart = cpuAtStart < 0 ? cpu : cpuAtStart;
        blocked = cpu == lastCpu ? blocked + PERIOD_MILLIS : 0;
        lastCpu = cpu;
        long used = Math.max(cpu - cpuAtStart, blocked / BLOCKED_FACTOR);
        used = Math.max(used, waits * PERIOD_MILLIS);
        long allowed = allowedMillis;
        if (used > allowed && (used > allowed * INITIALISING_FACTOR || !isInitialising())) {
          giveUp(beat);
        }
      }
      Thread.sleep(PERIOD_MILLIS);
    }
  }

  private void giveUp(int beat) {
    if (isStill(beat)) {
      progress.timedOut();
      Guard.halt();
    }
  }

  private boolean isInitialising() {
    if (Guard.isRunnerExempt()) {
      return true;
    }
    for (StackTraceElement frame : runner.getStackTrace()) {
      if (frame.getMethodName().equals("<clinit>") || frame.getMethodName().equals("loadClass")) {
        return true;
      }
    }
    return false;
  }
}
