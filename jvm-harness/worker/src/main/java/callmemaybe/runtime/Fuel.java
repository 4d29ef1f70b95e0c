package callmemaybe.runtime;

import java.util.Arrays;
import java.util.StringJoiner;

/** Ends endless loops and huge allocations by counting, so that no clock steers the search. */
public final class Fuel {
  private static final long FOR_INITIALISERS = 500_000_000;
  private static final int ELEMENTS_PER_UNIT = 8;
  private static final int FREE_WORK = 2048;

  /** A budget this large is there to prove a hang, and is spent in parts to locate the loop. */
  private static final long LARGE = 1_000_000;

  private static final int PARTS = 16;
  private static final int MOST_FRAMES = 48;

  private static long left = Long.MAX_VALUE;
  private static long suspended;
  private static long part;
  private static int partsLeft;
  private static StackTraceElement[] steadyFrames;

  private Fuel() {}

  public static void fill(long budget) {
    partsLeft = budget >= LARGE ? PARTS - 1 : 0;
    part = budget / (partsLeft + 1);
    left = part;
    steadyFrames = null;
  }

  /**
   * Called at each method entry and backward jump. Other threads must not spend the call's fuel.
   */
  public static void burn() {
    if (Thread.currentThread() != Guard.runner) {
      Threads.step();
    } else if (--left < 0) {
      runOut(Hazard.FUEL);
    } else if (Threads.any) {
      Threads.preempt();
    }
  }

  /** Since it was filled. Of a budget that is spent in parts, only the last part counts. */
  public static int spent() {
    return (int) Math.max(0, Math.min(part, part - left));
  }

  /** Called before an array is made. */
  public static void allocate(int length) {
    boolean counts = length > ELEMENTS_PER_UNIT && Thread.currentThread() == Guard.runner;
    if (counts && (left -= length / ELEMENTS_PER_UNIT) < 0) {
      runOut(length / ELEMENTS_PER_UNIT > part ? Hazard.MEMORY : Hazard.FUEL);
    }
  }

  public static void allocate(int rows, int columns) {
    if (rows > 0 && columns >= 0) {
      allocate((int) Math.min(Integer.MAX_VALUE, rows * (columns + 4L)));
    }
  }

  /** Called by JDK methods whose time grows faster than their argument. */
  public static void work(int size) {
    if (size > FREE_WORK && Guard.watching() && Thread.currentThread() == Guard.runner) {
      left -= (long) size * size / FREE_WORK;
      burn();
    }
  }

  private static void runOut(Hazard kind) {
    if (!Guard.armed) {
      return;
    }
    if (Threads.any && kind == Hazard.FUEL) {
      throw Guard.stop(Hazard.WAIT, "a loop that may wait for a thread");
    }
    if (partsLeft > 0 && Guard.initialising == 0 && -left <= part * partsLeft) {
      noteFrames();
      for (; left < 0; partsLeft--) {
        // Parts of uneven size do not stop at the same place in each round of a loop.
        left += part + partsLeft * 7;
      }
      return;
    }
    throw Guard.stop(kind, kind == Hazard.FUEL ? loopingFrames() : "a huge array");
  }

  /** Keeps the frames that were on the stack each time: the deepest of them holds the loop. */
  private static void noteFrames() {
    StackTraceElement[] now = new Throwable().getStackTrace();
    if (steadyFrames == null) {
      steadyFrames = now;
      return;
    }
    int shared = 0;
    boolean sameLine = true;
    while (sameLine && shared < Math.min(now.length, steadyFrames.length)) {
      StackTraceElement first = now[now.length - 1 - shared];
      StackTraceElement second = steadyFrames[steadyFrames.length - 1 - shared];
      if (!first.getMethodName().equals(second.getMethodName())) {
        break;
      }
      sameLine = first.getLineNumber() == second.getLineNumber();
      shared++;
    }
    steadyFrames = Arrays.copyOfRange(now, now.length - shared, now.length);
  }

  /** The subject's frames from the loop outwards, each as a line {@code a.B.m:7}. */
  private static String loopingFrames() {
    StringJoiner frames = new StringJoiner("\n");
    for (int i = 0; steadyFrames != null && i < Math.min(steadyFrames.length, MOST_FRAMES); i++) {
      StackTraceElement frame = steadyFrames[i];
      if (!Frames.isJdk(frame) && !Frames.isOurs(frame)) {
        String line = ":" + frame.getLineNumber();
        frames.add(frame.getClassName() + "." + frame.getMethodName() + line);
      }
    }
    return frames.toString();
  }

  /** An initialiser runs once, in whichever call comes first, so that call does not pay for it. */
  static void suspend() {
    suspended = left;
    left = FOR_INITIALISERS;
  }

  static void resume() {
    left = suspended;
  }
}
