package callmemaybe.runtime;

/** Refuses the calls that a generated test must not make, and marks the call in flight. */
public final class Guard {
  /** The thread that runs sequences, or null in a worker that runs JUnit. */
  static Thread runner;

  /** True while the subject's code runs, as opposed to the harness's or its class loader's. */
  static volatile boolean armed;

  /** How many of the subject's static initialisers are running. */
  static int initialising;

  /** The thread that runs them. */
  static Thread initialiser;

  /** True from a sequence's last statement to its end. */
  private static boolean isTearingDown;

  private static int exemptions;
  private static Thread halting;
  private static Hazard hazard;
  private static String detail;

  private Guard() {}

  /** Makes this thread the one whose calls are watched for every hazard. */
  public static void adoptThread() {
    runner = Thread.currentThread();
  }

  /** Switches the guards on or off, and returns the earlier setting. */
  public static boolean arm(boolean on) {
    boolean was = armed;
    armed = on;
    return was;
  }

  public static void clear() {
    hazard = null;
    initialising = 0;
    initialiser = null;
    exemptions = 0;
    Logging.beginCall();
    Timers.beginCall();
  }

  /** What this thread does until {@link #endExemption} is not the subject's doing. */
  public static void beginExemption() {
    exempt(1);
  }

  public static void endExemption() {
    exempt(-1);
  }

  private static void exempt(int change) {
    if (Thread.currentThread() == runner) {
      exemptions += change;
      return;
    }
    ManagedThread managed = Threads.current();
    if (managed != null) {
      managed.exemptions += change;
    }
  }

  public static boolean isRunnerExempt() {
    return exemptions > 0;
  }

  public static void setTearingDown(boolean on) {
    isTearingDown = on;
  }

  /** The first hazard since {@link #clear}, or null. */
  public static Hazard hazard() {
    return hazard;
  }

  public static String detail() {
    return detail;
  }

  public static void mark(Hazard kind, String what) {
    if (hazard == null) {
      detail = what;
      hazard = kind;
    }
  }

  static Stop stop(Hazard kind, String what) {
    mark(kind, what);
    return new Stop();
  }

  /**
   * Whether what runs now is no part of the sequence: an initialiser, a thread of its making, or a
   * tear-down. A thread of the sequence's own waits here for its turn.
   */
  static boolean isBackground() {
    if (initialising > 0 || isTearingDown) {
      return true;
    }
    return runner != null && Thread.currentThread() != runner && !Threads.step();
  }

  /**
   * Whether the subject's code runs for the sequence, on the runner or a thread that it started.
   */
  static boolean watching() {
    if (!armed) {
      return false;
    }
    if (Thread.currentThread() == runner) {
      return exemptions == 0;
    }
    ManagedThread managed = Threads.current();
    return managed != null && managed.exemptions == 0 && !managed.isAbandoned;
  }

  /** As {@link #watching}, but with the threads of initialisers too. */
  static boolean isSubjects() {
    return Thread.currentThread() == runner || Threads.current() != null ? watching() : armed;
  }

  /** The hook at the start of a forbidden method, with the ordinal of its hazard. */
  public static void refuse(int ordinal, String what) {
    if (armed) {
      refuse(Hazard.values()[ordinal], what);
    }
  }

  /** Stops the call in flight, unless what it does is the harness's or the JDK's own business. */
  public static void refuse(Hazard kind, String what) {
    if (!armed || Thread.currentThread() == halting) {
      return;
    }
    if (kind.escapes() && !watching()) {
      Logging.turnAway(kind);
      if (kind == Hazard.WRITE && runner == null && Frames.isAskedByJunit()) {
        return;
      }
    }
    // Any test of a class runs its initialiser, so only real harm is refused there.
    if (kind.escapes() || (watching() && initialising == 0 && !isJdkHousekeeping(kind))) {
      throw stop(kind, what);
    }
  }

  /** The JDK sets properties and starts threads as it wakes up, and breaks if that fails. */
  static boolean isJdkHousekeeping(Hazard kind) {
    StackTraceElement[] frames = new Throwable().getStackTrace();
    int hooked = 0;
    while (Frames.isOurs(frames[hooked])) {
      hooked++;
    }
    int caller = hooked;
    for (; caller < frames.length && Frames.isJdk(frames[caller]); caller++) {
      String method = frames[caller].getMethodName();
      if (method.equals("<clinit>") || method.equals("doPrivileged")) {
        return true;
      }
    }
    if (kind != Hazard.GLOBAL_STATE) {
      return false;
    }
    String hookedClass = frames[hooked].getClassName();
    for (int i = hooked; i < caller; i++) {
      if (!frames[i].getClassName().equals(hookedClass) && !Frames.isReflection(frames[i])) {
        return true;
      }
    }
    return false;
  }

  /** Ends the JVM, past the hook that keeps the subject from doing so. */
  public static void halt() {
    halting = Thread.currentThread();
    Runtime.getRuntime().halt(1);
  }

  public static void enterInitialiser() {
    if (initialising++ == 0) {
      initialiser = Thread.currentThread();
      Fuel.suspend();
    }
  }

  /** Fails an initialiser that swallowed a refusal: every test of its class would repeat it. */
  public static void leaveInitialiser(String className) {
    if (hazard != null && hazard.escapes()) {
      throw new Stop();
    }
    abandonInitialiser();
    StaticState.initialised(className);
  }

  public static void abandonInitialiser() {
    if (initialising > 0 && --initialising == 0) {
      initialiser = null;
      Fuel.resume();
    }
  }
}
