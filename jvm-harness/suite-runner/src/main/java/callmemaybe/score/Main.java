package callmemaybe.score;

import java.io.IOException;
import java.nio.file.Paths;
import java.util.List;
import java.util.Map;

/**
 * Runs the tests that a file selects. The arguments are that file, the journal to write, and the
 * file for JaCoCo's data.
 *
 * <p>The worker's drivers cannot serve here. A score has to be that of the user's own build, so
 * this runs their version of JUnit, with its engines and filters, unconfined and under JaCoCo's
 * agent.
 */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
    Journal journal = new Journal(Paths.get(arguments[1]), new Probes(Paths.get(arguments[2])));
    PlatformTests platform =
        exists("org.junit.platform.launcher.Launcher") ? new PlatformTests(journal) : null;
    Junit4Tests junit4 = exists("org.junit.runner.JUnitCore") ? new Junit4Tests(journal) : null;
    Map<String, List<Selection>> classes = Selection.read(Paths.get(arguments[0]));
    for (String name : classes.keySet()) {
      if (LeftOut.has(name)) {
        continue;
      }
      Node whole = Node.ofClass(name);
      journal.enter(whole);
      try {
        Class<?> type = Class.forName(name, false, Main.class.getClassLoader());
        boolean hasRun = platform != null && platform.run(type, classes.get(name));
        if (!hasRun && junit4 != null) {
          junit4.run(type, classes.get(name));
        }
        journal.passed(whole);
      } catch (ClassNotFoundException | LinkageError | RuntimeException thrown) {
        journal.failed(whole, thrown);
      }
    }
    journal.finish();
    // A test may have left a thread behind.
    System.exit(0);
  }

  private static boolean exists(String name) {
    return ClassLoader.getSystemResource(name.replace('.', '/') + ".class") != null;
  }
}
