package callmemaybe.harness;

import callmemaybe.fixtures.Fixtures;
import callmemaybe.runtime.Globals;
import callmemaybe.runtime.Guard;
import callmemaybe.runtime.TestFolder;
import callmemaybe.runtime.Threads;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Sets fixtures up and tears them down, and tells the guards what they have made the test's own.
 */
final class FixtureRunner {
  /** A relative path that every platform takes, and that leads nowhere else. */
  private static final Pattern PORTABLE =
      Pattern.compile("(?=.{1,80}$)(\\.?\\w([\\w.-]*\\w)?)(/\\.?\\w([\\w.-]*\\w)?)*");

  private static final long LARGEST_READ = 1 << 20;

  private static final Fixtures FIXTURES = new Fixtures();
  private static final Map<String, Method> HELPERS = new HashMap<>();

  private static boolean hasTearDowns;

  static {
    for (Method helper : Fixtures.class.getDeclaredMethods()) {
      helper.setAccessible(true);
      HELPERS.put(helper.getName(), helper);
    }
  }

  private FixtureRunner() {}

  static Object run(String name, Object[] inputs) throws Operation.Misfit {
    if (name.equals("awaitThreads")) {
      Threads.awaitAll();
      return null;
    }
    Guard.beginExemption();
    try {
      if (name.equals("newFolder")) {
        return TestFolder.newFolder();
      }
      if (!admits(name, inputs)) {
        throw new Operation.Misfit();
      }
      return HELPERS.get(name).invoke(FIXTURES, inputs);
    } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError unfit) {
      throw new Operation.Misfit();
    } finally {
      Guard.endExemption();
    }
  }

  /** The search changes a fixture's inputs like any others, and no guard watches a fixture. */
  private static boolean admits(String name, Object[] inputs) {
    switch (name) {
      case "setProperty":
      case "clearProperty":
        hasTearDowns = true;
        return Globals.takeProperty((String) inputs[0]);
      case "setTimeZone":
        hasTearDowns = true;
        Globals.takeZone();
        return true;
      case "captureOutput":
        hasTearDowns = true;
        Globals.takeOutput();
        return true;
      case "restoreLater":
        hasTearDowns = true;
        Globals.takeField(((Class<?>) inputs[0]).getName() + "." + inputs[1]);
        return ((Class<?>) inputs[0]).getClassLoader() instanceof SubjectLoader;
      case "writeFile":
      case "writeBytes":
        return TestFolder.contains(inputs[0]) && isPortable(inputs[1]);
      case "readFile":
        return TestFolder.contains(inputs[0])
            && isPortable(inputs[1])
            && ((Path) inputs[0]).resolve((String) inputs[1]).toFile().length() < LARGEST_READ;
      case "namesIn":
        return TestFolder.contains(inputs[0]);
      case "zipOf":
      case "readResource":
        return isPortable(inputs[0]);
      default:
        return true;
    }
  }

  private static boolean isPortable(Object name) {
    return PORTABLE.matcher((String) name).matches();
  }

  static void afterTest(AutoCloseable step) throws ReflectiveOperationException {
    hasTearDowns = true;
    HELPERS.get("afterTest").invoke(FIXTURES, step);
  }

  static boolean hasTearDowns() {
    return hasTearDowns;
  }

  /** Takes all steps, and returns the first error of one, which would fail a test. */
  static Error tearDown() {
    Error first = null;
    while (hasTearDowns) {
      try {
        FIXTURES.runTearDowns();
        hasTearDowns = false;
      } catch (Error error) {
        first = first == null ? error : first;
      }
    }
    return first;
  }
}
