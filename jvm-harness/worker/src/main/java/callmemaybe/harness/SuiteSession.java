package callmemaybe.harness;

import callmemaybe.instrument.Goals;
import callmemaybe.runtime.Guard;
import callmemaybe.runtime.Mutants;
import callmemaybe.runtime.Probes;
import callmemaybe.runtime.StandardStreams;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs anybody's JUnit tests on classes with probes and mutants, to learn what they catch. */
final class SuiteSession {
  private static final List<String> DRIVERS = List.of("Junit4", "Junit5");

  /** A test under a mutant may do this much more than without, before it is taken to hang. */
  private static final long WORK_FACTOR = 20;

  private static final long LEAST_WORK = 200_000;

  private final Progress progress;
  private final List<String> entries;
  private final Map<String, byte[]> probed = new HashMap<>();

  /** Without a wall of the kernel's, the hooks have to keep a mutant from doing harm. */
  private final boolean arms;

  private final List<JunitDriver> drivers = new ArrayList<>();
  private ToolLoader loader;
  private long measuredSince;

  SuiteSession(Progress progress, WireReader in, WireWriter out)
      throws IOException, ReflectiveOperationException {
    this.progress = progress;
    entries = in.texts();
    ClassPath classPath = new ClassPath(entries);
    Goals goals = new Goals(true);
    for (String name : in.texts()) {
      probed.put(name, classPath.withProbes(name, goals));
    }
    arms = in.flag();
    GoalWriter.writeAll(goals.activate(), new Names(), out);
    StandardStreams.install();
    renew();
  }

  private void renew() throws IOException, ReflectiveOperationException {
    loader = new ToolLoader(entries, probed);
    Thread.currentThread().setContextClassLoader(loader);
    drivers.clear();
    for (String name : DRIVERS) {
      drivers.add(loader.tool(name));
    }
  }

  /** The item in flight is the position of the member, or the one past the last between tests. */
  void writeFailingMembers(WireReader in, WireWriter out) {
    String testClass = in.text();
    List<String> members = in.texts();
    List<String> wanted = in.texts();
    Map<String, Throwable> failures = new LinkedHashMap<>();
    JunitDriver.Listener listener =
        member -> {
          progress.beginItem(members.contains(member) ? members.indexOf(member) : members.size());
          Guard.clear();
          return failure -> {
            progress.beginItem(members.size());
            if (failure != null) {
              failures.putIfAbsent(member, failure);
            }
          };
        };
    progress.beginItem(members.size());
    try {
      Thread.currentThread().setContextClassLoader(loader);
      Class<?> type = loader.loadClass(testClass);
      for (JunitDriver driver : drivers) {
        Guard.clear();
        Guard.arm(arms);
        driver.runMembers(type, wanted, listener);
        Guard.arm(false);
      }
    } catch (ReflectiveOperationException | RuntimeException | Error fatalToJunit) {
      failures.putIfAbsent("", fatalToJunit);
    } finally {
      Guard.arm(false);
      Thread.interrupted();
    }
    out.i32(failures.size());
    failures.forEach(
        (member, failure) -> {
          out.text(member);
          out.text(failure.getClass().getName());
        });
  }

  /** Runs all tests of a class, and writes the id, result, cost and goals of each. */
  void survey(WireReader in, WireWriter out) {
    String testClass = in.text();
    beginMeasurement();
    run(testClass, List.of(), id -> failure -> writeMeasurement(id, failure == null, out));
    out.flag(false);
  }

  private void beginMeasurement() {
    Mutants.activate(Mutants.NONE, Long.MAX_VALUE);
    Probes.beginSequence(false);
    measuredSince = System.nanoTime();
  }

  private void writeMeasurement(String id, boolean hasPassed, WireWriter out) {
    out.flag(true);
    out.text(id);
    out.flag(hasPassed);
    out.i32((int) Math.min((System.nanoTime() - measuredSince) / 1000, Integer.MAX_VALUE));
    out.i64(Mutants.work());
    GoalWriter.writeReached(out);
    // What runs between two tests is the set-up of the second.
    beginMeasurement();
  }

  /** Writes the position of a test that the mutant makes fail, or -1. */
  void tryMutant(WireReader in, WireWriter out) throws IOException, ReflectiveOperationException {
    int goal = in.i32();
    long budget = LEAST_WORK + WORK_FACTOR * in.i64();
    String testClass = in.text();
    List<String> ids = in.texts();
    for (int attempt = 0; attempt < 2; attempt++) {
      int failed = firstFailure(goal, budget, testClass, ids);
      if (failed < 0 || passesWithoutMutant(testClass, ids.get(failed))) {
        out.i32(failed);
        return;
      }
      // It fails without the mutant too, so this or an earlier one has spoilt some static state.
      renew();
    }
    out.i32(-1);
  }

  private boolean passesWithoutMutant(String testClass, String id) {
    return firstFailure(Mutants.NONE, Long.MAX_VALUE, testClass, List.of(id)) < 0;
  }

  private int firstFailure(int goal, long budget, String testClass, List<String> ids) {
    List<String> open = new ArrayList<>(ids);
    Mutants.activate(goal, budget);
    run(
        testClass,
        ids,
        id -> {
          Mutants.activate(goal, budget);
          return failure -> {
            if (failure == null) {
              open.remove(id);
            }
          };
        });
    return open.isEmpty() ? -1 : ids.indexOf(open.get(0));
  }

  private void run(String testClass, List<String> ids, JunitDriver.Listener listener) {
    progress.beginItem(0);
    for (JunitDriver driver : drivers) {
      try {
        Thread.currentThread().setContextClassLoader(loader);
        Class<?> type = loader.loadClass(testClass);
        Guard.clear();
        Guard.arm(arms);
        driver.runIds(
            type,
            ids,
            id -> {
              progress.beginItem(0);
              Guard.clear();
              return listener.started(id);
            });
      } catch (ClassNotFoundException | RuntimeException | Error fatalToJunit) {
        // The tests that did not get to their end have not passed.
      } finally {
        Guard.arm(false);
        Thread.interrupted();
      }
    }
  }
}
