package callmemaybe.harness;

import callmemaybe.runtime.Guard;
import callmemaybe.runtime.StandardStreams;
import java.io.IOException;
import java.util.List;
import java.util.function.BiFunction;

/** Runs generated tests under real JUnit, uninstrumented, in the order given. */
final class TestRun {
  private TestRun() {}

  static void run(Progress progress, WireReader in, WireWriter out)
      throws IOException, ReflectiveOperationException {
    String adapter = in.text();
    StandardStreams.install();
    try (ToolLoader loader = new ToolLoader(in.texts())) {
      Thread.currentThread().setContextClassLoader(loader);
      BiFunction<Class<?>, String, Throwable> junit = loader.tool(adapter);
      List<String> tests = in.texts();
      for (int index = 0; index < tests.size(); index++) {
        progress.beginItem(index);
        String[] classAndMethod = tests.get(index).split("#");
        Guard.clear();
        Guard.arm(true);
        Throwable failure;
        try {
          failure = junit.apply(loader.loadClass(classAndMethod[0]), classAndMethod[1]);
        } catch (OutOfMemoryError | LinkageError fatalToJunit) {
          failure = fatalToJunit;
        }
        Guard.arm(false);
        if (Guard.hazard() != null || Thread.interrupted()) {
          failure = new IllegalStateException("the test is unsafe: " + Guard.detail());
        }
        out.flag(failure != null);
        if (failure != null) {
          out.i32(lineIn(classAndMethod[0], classAndMethod[1], failure));
          out.flag(failure instanceof AssertionError);
          out.text(failure.getClass().getName());
        }
      }
    }
  }

  private static int lineIn(String className, String method, Throwable failure) {
    for (StackTraceElement frame : failure.getStackTrace()) {
      if (frame.getClassName().equals(className) && frame.getMethodName().equals(method)) {
        return frame.getLineNumber();
      }
    }
    return 0;
  }
}
