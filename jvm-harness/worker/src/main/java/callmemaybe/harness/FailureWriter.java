package callmemaybe.harness;

import callmemaybe.runtime.Frames;
import callmemaybe.runtime.Fuel;
import callmemaybe.runtime.Guard;
import callmemaybe.runtime.Probes;
import callmemaybe.runtime.Sources;
import callmemaybe.runtime.TestFolder;
import java.util.ArrayList;
import java.util.List;

/** Describes an exception: its class, whether a {@code throw} made it, and where. */
final class FailureWriter {
  private static final int MOST_FRAMES = 48;
  private static final int LONGEST_MESSAGE = 300;

  private final Names names;

  FailureWriter(Names names) {
    this.names = names;
  }

  /**
   * Without {@code detailed}, there is no message, and the frames end at the subject's first. A run
   * that only {@code steers} gets none for an exception that was thrown on purpose.
   */
  void write(Throwable thrown, boolean detailed, boolean steers, long fuel, WireWriter out) {
    boolean deliberate = Probes.isDeliberate(thrown);
    String message = null;
    StackTraceElement[] trace = {};
    // An exception class of the subject's can override these two.
    Fuel.fill(fuel);
    Guard.arm(true);
    try {
      if (detailed || !steers || !deliberate || thrown instanceof Error) {
        trace = thrown.getStackTrace().clone();
      }
      message = detailed ? thrown.getMessage() : null;
    } catch (Throwable unreadable) {
      // It is reported with what has been read so far.
    }
    Guard.arm(false);
    Guard.clear();

    out.u8(Tags.THREW);
    names.write(ValueWriter.stableName(thrown.getClass()), out);
    out.flag(deliberate);
    out.flag(message != null);
    if (message != null) {
      message = TestFolder.without(message);
      out.text(message.substring(0, Math.min(message.length(), LONGEST_MESSAGE)));
    }
    List<StackTraceElement> frames = framesOfCall(trace, detailed || thrown instanceof Error);
    out.u8(frames.size());
    for (StackTraceElement frame : frames) {
      names.write(ValueWriter.stableName(frame.getClassName()), out);
      names.write(frame.getMethodName(), out);
      out.i32(frame.getLineNumber());
      out.flag(Frames.isJdk(frame));
    }
  }

  private static List<StackTraceElement> framesOfCall(StackTraceElement[] trace, boolean all) {
    List<StackTraceElement> frames = new ArrayList<>();
    for (StackTraceElement frame : trace) {
      if (frame.getClassName().startsWith("callmemaybe.harness.") || frames.size() == MOST_FRAMES) {
        break;
      }
      if (!Frames.isOurs(frame) && !Frames.isReflection(frame)) {
        frames.add(frame);
        if (!all && !Frames.isJdk(frame)) {
          break;
        }
      }
    }
    return frames;
  }

  /** The cause, unless asking for it would run the subject's code. */
  static Throwable causeOf(Throwable thrown) {
    return thrown.getClass().getClassLoader() == null ? thrown.getCause() : null;
  }

  /** One line on a class that could not be loaded or initialised. */
  static String describe(Throwable error) {
    Throwable cause = causeOf(error);
    if (error instanceof ExceptionInInitializerError && cause != null) {
      for (StackTraceElement frame : cause.getStackTrace()) {
        if (frame.getMethodName().equals("<clinit>")) {
          return "the static initialiser of " + frame.getClassName() + " throws " + nameOf(cause);
        }
      }
    }
    String message = String.valueOf(error.getMessage()).replace('/', '.');
    boolean isMissing =
        error instanceof ClassNotFoundException || cause instanceof ClassNotFoundException;
    return isMissing ? "class " + message + " is not on the class path" : nameOf(error);
  }

  /** This goes into the report unchecked, so a message that may quote the machine stays out. */
  private static String nameOf(Throwable thrown) {
    boolean mayQuoteMachine =
        thrown instanceof UnsatisfiedLinkError
            || ((Sources.remembered() & Sources.ENVIRONMENT) != 0
                && !(thrown instanceof NoClassDefFoundError));
    return thrown.getClass().getClassLoader() == null && !mayQuoteMachine
        ? thrown.toString()
        : thrown.getClass().getName();
  }
}
