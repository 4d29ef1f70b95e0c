package callmemaybe.runtime;

import java.nio.file.OpenOption;
import java.nio.file.StandardOpenOption;
import java.util.Set;

/** Refuses the calls that a generated test must not make, and marks the call in flight. */
public final class Guard {
  private static final int READ_ONLY = 1;
  private static final long LONGEST_SKIPPED_SLEEP = 20;

  /** The thread that runs sequences, or null in a worker that runs JUnit. */
  static Thread runner;

  /** True while the subject's code runs, as opposed to the harness's or its class loader's. */
  static boolean armed;

  /** How many of the subject's static initialisers are running. */
  static int initialising;

  private static Thread halting;
  private static long slept;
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
    slept = 0;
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
   * Whether what runs now is no part of the sequence: an initialiser, or a thread of its making.
   */
  static boolean isBackground() {
    return initialising > 0 || (runner != null && Thread.currentThread() != runner);
  }

  static boolean watching() {
    return armed && Thread.currentThread() == runner;
  }

  /** The hook at the start of a forbidden method. */
  public static void refuse(int ordinal, String what) {
    if (!armed || Thread.currentThread() == halting) {
      return;
    }
    Hazard kind = Hazard.values()[ordinal];
    // Any test of a class runs its initialiser, so only real harm is refused there.
    if (kind.escapes() || (watching() && initialising == 0 && !isJdkHousekeeping(kind))) {
      throw stop(kind, what);
    }
  }

  /** The JDK sets properties and starts threads as it wakes up, and breaks if that fails. */
  private static boolean isJdkHousekeeping(Hazard kind) {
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

  /** The hook of {@code RandomAccessFile.open}. Returns the path to open. */
  public static Object open(String path, int mode) {
    if ((mode & READ_ONLY) == 0) {
      refuse(Hazard.WRITE.ordinal(), "RandomAccessFile");
    }
    return Machine.file(path);
  }

  /** The hook of the file system providers' channels. Returns the path to open. */
  public static Object open(Object path, Set<? extends OpenOption> options) {
    if (options.contains(StandardOpenOption.WRITE)
        || options.contains(StandardOpenOption.APPEND)
        || options.contains(StandardOpenOption.DELETE_ON_CLOSE)) {
      refuse(Hazard.WRITE.ordinal(), "a file channel");
    }
    return Machine.file(path);
  }

  /** Stands for {@code Thread.sleep}. A short nap is skipped, as it would slow the search. */
  public static void sleep(long millis) throws InterruptedException {
    if (!watching() || millis < 0 || Thread.currentThread().isInterrupted()) {
      Thread.sleep(millis);
    } else if (millis > LONGEST_SKIPPED_SLEEP || (slept += millis + 1) > LONGEST_SKIPPED_SLEEP) {
      throw stop(Hazard.WAIT, "Thread.sleep");
    }
  }

  public static void enterInitialiser() {
    if (initialising++ == 0) {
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
      Fuel.resume();
    }
  }
}
