package callmemaybe.harness;

import callmemaybe.runtime.Guard;
import callmemaybe.runtime.StandardStreams;
import callmemaybe.runtime.TimeLimit;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Runs generated tests under real JUnit, uninstrumented, in the order given. */
final class TestRun {
  /** JUnit looks at all the tests that it is given before it starts one, and shows no life then. */
  private static final int MOST_AT_ONCE = 500;

  private final Progress progress;
  private final List<String> tests;
  private final Map<String, Integer> positions = new HashMap<>();

  /** By position. A test counts as failed until JUnit says otherwise. */
  private final List<Throwable> failures = new ArrayList<>();

  private final Throwable notRun = new IllegalStateException("the test did not run");
  private int lastStarted;

  private TestRun(Progress progress, List<String> tests) {
    this.progress = progress;
    this.tests = tests;
    for (String test : tests) {
      positions.put(test, failures.size());
      failures.add(notRun);
    }
  }

  static void run(Progress progress, WireReader in, WireWriter out)
      throws IOException, ReflectiveOperationException {
    String junit = in.text();
    StandardStreams.install();
    try (ToolLoader loader = new ToolLoader(in.texts())) {
      Thread.currentThread().setContextClassLoader(loader);
      TestRun run = new TestRun(progress, in.texts());
      TimeLimit.adoptThread(() -> progress.beginItem(run.lastStarted));
      JunitDriver driver = loader.tool(junit);
      for (int next = 0; next < run.tests.size(); ) {
        next = run.runClass(next, loader, driver);
      }
      run.write(out);
    }
  }

  /** Runs the tests from {@code first} on that are in its class, and returns where to go on. */
  private int runClass(int first, ClassLoader loader, JunitDriver driver)
      throws ReflectiveOperationException {
    String prefix = classOf(first) + "#";
    List<Method> methods = new ArrayList<>();
    lastStarted = first;
    progress.beginItem(first);
    try {
      Class<?> testClass = loader.loadClass(classOf(first));
      int end = Math.min(tests.size(), first + MOST_AT_ONCE);
      for (int i = first; i < end && tests.get(i).startsWith(prefix); i++) {
        methods.add(methodOf(testClass, tests.get(i).substring(prefix.length())));
      }
      driver.runMethods(methods, name -> start(positions.getOrDefault(prefix + name, first)));
      return first + methods.size();
    } catch (OutOfMemoryError | LinkageError fatalToJunit) {
      Guard.arm(false);
      failures.set(lastStarted, fatalToJunit);
      return lastStarted + 1;
    }
  }

  private static Method methodOf(Class<?> testClass, String name) throws NoSuchMethodException {
    for (Method method : testClass.getDeclaredMethods()) {
      if (method.getName().equals(name) && !Modifier.isPrivate(method.getModifiers())) {
        return method;
      }
    }
    throw new NoSuchMethodException(name);
  }

  private Consumer<Throwable> start(int position) {
    lastStarted = position;
    progress.beginItem(position);
    Guard.clear();
    Guard.arm(true);
    return failure -> {
      Guard.arm(false);
      boolean isUnsafe = Guard.hazard() != null || Thread.interrupted();
      // A parameterised test ends once for each row, and its first failure counts.
      if (failures.get(position) == null || failures.get(position) == notRun) {
        failures.set(
            position, isUnsafe ? new IllegalStateException("the test is unsafe") : failure);
      }
    };
  }

  private String classOf(int position) {
    return tests.get(position).substring(0, tests.get(position).indexOf('#'));
  }

  private void write(WireWriter out) {
    for (int position = 0; position < tests.size(); position++) {
      Throwable failure = failures.get(position);
      out.flag(failure != null);
      if (failure != null) {
        out.i32(lineIn(tests.get(position), failure));
        out.flag(failure instanceof AssertionError);
        out.text(failure.getClass().getName());
      }
    }
  }

  private static int lineIn(String test, Throwable failure) {
    for (StackTraceElement frame : failure.getStackTrace()) {
      if (test.equals(frame.getClassName() + "#" + frame.getMethodName())) {
        return frame.getLineNumber();
      }
    }
    return 0;
  }
}
