package callmemaybe.runtime;

import java.util.Objects;
import java.util.Properties;

/**
 * Stands for the subject's own reads of variables, properties and the number of processors. Each
 * method has the name of the JDK's, taints the call, and answers as the {@link Variation} says.
 */
public final class Environment {
  private static Properties lentProperties;

  private Environment() {}

  static void endCall() {
    if (lentProperties != null && !lentProperties.equals(System.getProperties())) {
      Guard.mark(Hazard.GLOBAL_STATE, "System.getProperties");
    }
    lentProperties = null;
  }

  public static String getenv(String name) {
    Sources.taint(Sources.ENVIRONMENT);
    return Sources.variation().variable(System.getenv(name));
  }

  public static String getProperty(String key) {
    if (isOwn(key)) {
      return System.getProperty(key);
    }
    return Sources.variation().property(key, System.getProperty(key));
  }

  public static String getProperty(String key, String fallback) {
    String value = getProperty(key);
    return value == null ? fallback : value;
  }

  /** Notes the read of a property, and returns whether the test has set it. */
  private static boolean isOwn(String key) {
    boolean isOwn = Globals.readProperty(key);
    if (!isOwn && !"line.separator".equals(key)) {
      Sources.taint(Sources.ENVIRONMENT);
    }
    return isOwn;
  }

  private static String noted(String key) {
    isOwn(key);
    return key;
  }

  public static boolean getBoolean(String key) {
    return Boolean.getBoolean(noted(key));
  }

  public static Integer getInteger(String key) {
    return Integer.getInteger(noted(key));
  }

  public static Integer getInteger(String key, int fallback) {
    return Integer.getInteger(noted(key), fallback);
  }

  public static Integer getInteger(String key, Integer fallback) {
    return Integer.getInteger(noted(key), fallback);
  }

  public static Long getLong(String key) {
    return Long.getLong(noted(key));
  }

  public static Long getLong(String key, long fallback) {
    return Long.getLong(noted(key), fallback);
  }

  public static Long getLong(String key, Long fallback) {
    return Long.getLong(noted(key), fallback);
  }

  /** Lends a copy, since a change to the real table would pass no hook. */
  public static Properties getProperties() {
    Sources.taint(Sources.ENVIRONMENT);
    Properties copy = Machine.properties();
    lentProperties = Guard.initialising == 0 && !Sources.variation().isStranger() ? copy : null;
    return copy;
  }

  public static int availableProcessors(Runtime runtime) {
    Objects.requireNonNull(runtime);
    Sources.taint(Sources.ENVIRONMENT);
    return Sources.variation().processors();
  }
}
