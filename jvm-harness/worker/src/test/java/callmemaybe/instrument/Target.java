package callmemaybe.instrument;

import static org.junit.jupiter.api.Assertions.assertEquals;

import callmemaybe.runtime.Fuel;
import callmemaybe.runtime.Guard;
import callmemaybe.runtime.Mutants;
import callmemaybe.runtime.Probes;
import callmemaybe.runtime.Sources;
import callmemaybe.runtime.Variation;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A class of the package {@code targets}, instrumented, loaded afresh, and called as a worker does.
 */
final class Target extends ClassLoader {
  private static final String EXPECTATION = "// goals: ";
  static final int FUEL = 1000;

  final List<Goals.Goal> goals;
  private final Class<?> type;

  /** Of the last call. */
  int taint;

  Target(Class<?> original, boolean hasMutants) {
    super(original.getClassLoader());
    Goals numbered = new Goals(hasMutants);
    try (InputStream in = original.getResourceAsStream(original.getSimpleName() + ".class")) {
      byte[] bytes = Instrumenter.instrument(in.readAllBytes(), numbered);
      type = defineClass(original.getName(), bytes, 0, bytes.length);
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
    goals = numbered.activate();
  }

  /** Returns the result of a static method, or what it throws. */
  Object call(String name, Object... arguments) {
    return callWith(Mutants.NONE, name, arguments);
  }

  Object callWith(int mutant, String name, Object... arguments) {
    Method method =
        Arrays.stream(type.getMethods())
            .filter(candidate -> candidate.getName().equals(name))
            .findFirst()
            .orElseThrow();
    Guard.adoptThread();
    Guard.clear();
    Sources.beginSequence(Variation.PLAIN);
    Mutants.activate(mutant, Long.MAX_VALUE);
    Probes.beginSequence(true);
    Probes.beginStatement(0, true);
    Fuel.fill(FUEL);
    Guard.arm(true);
    try {
      return method.invoke(null, arguments);
    } catch (InvocationTargetException wrapper) {
      return wrapper.getCause();
    } catch (IllegalAccessException notPublic) {
      throw new AssertionError(notPublic);
    } finally {
      Guard.arm(false);
      taint = Sources.endCall();
    }
  }

  /** The goals of this kind that the last call has reached. */
  List<Integer> reached(Goals.Kind kind) {
    List<Integer> found = new ArrayList<>();
    for (int i = 0; i < Probes.reachedCount; i++) {
      int goal = Probes.reached[i] >> 8;
      if (goals.get(goal).kind == kind) {
        found.add(goal);
      }
    }
    return found;
  }

  /** Each line has to have the goals that its trailing comment lists, beside its method's own. */
  void assertGoalsAsCommented() throws IOException {
    Path source = Path.of("src/test/java", type.getName().replace('.', '/') + ".java");
    List<String> lines = Files.readAllLines(source);
    Map<Integer, String> expected = new TreeMap<>();
    for (int i = 0; i < lines.size(); i++) {
      int comment = lines.get(i).indexOf(EXPECTATION);
      if (comment >= 0) {
        expected.put(i + 1, lines.get(i).substring(comment + EXPECTATION.length()));
      }
    }
    Map<Integer, String> actual = new TreeMap<>();
    for (Goals.Goal goal : goals) {
      if (goal.kind != Goals.Kind.METHOD) {
        actual.merge(goal.line, goal.kind.name(), (before, next) -> before + " " + next);
      }
    }
    assertEquals(expected, actual);
  }
}
