package callmemaybe.runtime;

import java.io.IOException;
import java.net.UnknownHostException;
import java.util.List;

/**
 * What a logging framework does is no part of the call that logs. It may read the clock and the
 * machine. Its files and sockets fail as on a machine that has none, which each framework survives.
 */
public final class Logging {
  private static final List<String> FRAMEWORKS =
      List.of(
          "java.util.logging.",
          "java.lang.System$Logger",
          "org.slf4j.",
          "ch.qos.logback.",
          "org.apache.logging.",
          "org.apache.log4j.",
          "org.apache.commons.logging.",
          "org.jboss.logging.",
          "org.tinylog.",
          "com.google.common.flogger.");

  /** How many calls of a framework each thread has begun and not left. */
  private static final ThreadLocal<int[]> OPEN_CALLS = new ThreadLocal<>();

  private static boolean isUnderTest;

  private Logging() {}

  public static boolean isFramework(String className) {
    for (String start : FRAMEWORKS) {
      if (className.startsWith(start)) {
        return true;
      }
    }
    return false;
  }

  /** A framework that is itself the subject is watched like any other code. */
  public static void beginSubject(boolean isFramework) {
    isUnderTest = isFramework;
  }

  /** Whether all of a subject's class loaders use one copy of the class, which starts only once. */
  public static boolean isShared(String className) {
    return !isUnderTest && isFramework(className);
  }

  /** Forgets the calls that have thrown out of the last statement. */
  static void beginCall() {
    openCalls()[0] = 0;
  }

  /** Called before each call of a framework. */
  public static void enter() {
    if (!isUnderTest) {
      openCalls()[0]++;
      Guard.beginExemption();
    }
  }

  public static void leave() {
    int[] open = openCalls();
    if (open[0] > 0) {
      open[0]--;
      Guard.endExemption();
    }
  }

  /** Called in each catch block, since a call that throws does not get to {@link #leave}. */
  public static void caught() {
    int[] open = openCalls();
    if (open[0] > 0 && !isFrameworkRunning()) {
      while (open[0] > 0) {
        leave();
      }
    }
  }

  private static int[] openCalls() {
    int[] open = OPEN_CALLS.get();
    if (open == null) {
      open = new int[1];
      OPEN_CALLS.set(open);
    }
    return open;
  }

  private static boolean isFrameworkRunning() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (isFramework(frame.getClassName())) {
        return true;
      }
    }
    return false;
  }

  /** Throws if it is a framework that wants to reach outside the JVM. */
  static void turnAway(Hazard kind) {
    if (!isUnderTest && kind != Hazard.EXIT && isFrameworkRunning()) {
      String why = "not while tests are generated";
      Logging.<Error>raise(
          kind == Hazard.CONNECT ? new UnknownHostException(why) : new IOException(why));
    }
  }

  // A hook cannot declare what the hooked method throws.
  @SuppressWarnings("unchecked")
  private static <T extends Throwable> void raise(Throwable checked) throws T {
    throw (T) checked;
  }
}
