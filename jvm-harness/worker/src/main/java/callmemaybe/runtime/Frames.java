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

  /** Whether the subject asks, perhaps through {@code java.lang}, and not the JDK for itself. */
  static boolean isAskedBySubject() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      String name = frame.getClassName();
      if (frame.getMethodName().endsWith("ResourceAsStream")) {
        return false;
      }
      // A method reference leaves no frame of the subject's, but it does lead through a stand-in.
      if (name.equals(Environment.class.getName())) {
        return true;
      }
      if (!isOurs(frame) && !isReflection(frame) && !name.startsWith("java.lang.")) {
        return !isJdk(frame);
      }
    }
    return false;
  }

  /** Whether JUnit asks, as it does to make and to delete a temporary folder. */
  static boolean isAskedByJunit() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (!isOurs(frame) && !isJdk(frame)) {
        return frame.getClassName().startsWith("org.junit.");
      }
    }
    return false;
  }

  /** Whether a part of the JDK is setting itself up, for whichever call needs it first. */
  static boolean isJdkStarting() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (!isOurs(frame) && !isJdk(frame)) {
        return false;
      }
      if (frame.getMethodName().equals("<clinit>")) {
        return true;
      }
    }
    return false;
  }

  /** Whether the JDK opens a jar for a class loader, or for the URL of a resource. */
  static boolean isReadingClassPath() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (!isOurs(frame) && !isJdk(frame)) {
        return false;
      }
      String name = frame.getClassName();
      if (name.startsWith("jdk.internal.loader.") || name.endsWith(".JarURLConnection")) {
        return true;
      }
    }
    return false;
  }

  public static boolean isReflection(StackTraceElement frame) {
    String name = frame.getClassName();
    return name.startsWith("jdk.internal.reflect.")
        || name.startsWith("java.lang.invoke.")
        || name.equals("java.lang.reflect.Method")
        || name.equals("java.lang.reflect.Constructor");
  }
}
