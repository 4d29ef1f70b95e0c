package callmemaybe.runtime;

/** Tells whose code a stack frame is in. */
public final class Frames {
  /** What the names of the methods start with that mutation adds to a class. */
  public static final String SWITCH = "callmemaybe$switch";

  private Frames() {}

  /** Subjects are loaded from a class path, so only the JDK's code is in a named module. */
  public static boolean isJdk(StackTraceElement frame) {
    return frame.getModuleName() != null || isReflection(frame);
  }

  public static boolean isOurs(StackTraceElement frame) {
    return frame.getClassName().startsWith("callmemaybe.")
        || frame.getMethodName().startsWith(SWITCH);
  }

  public static boolean isReflection(StackTraceElement frame) {
    String name = frame.getClassName();
    return name.startsWith("jdk.internal.reflect.")
        || name.startsWith("java.lang.invoke.")
        || name.equals("java.lang.reflect.Method")
        || name.equals("java.lang.reflect.Constructor");
  }
}
