package callmemaybe.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;

import callmemaybe.harness.JunitDriver;
import java.lang.reflect.Method;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class JunitDriverTest {
  public static class Four {
    @org.junit.Test
    public void passes() {}

    @org.junit.Test
    public void fails() {
      throw new IllegalStateException();
    }
  }

  static class Five {
    @Test
    void fails() {
      throw new IllegalStateException();
    }

    @Test
    void skips() {
      Assumptions.abort();
    }

    @Nested
    class Inner {
      @Test
      void passes() {}
    }
  }

  static class Broken {
    @BeforeAll
    static void setUp() {
      throw new IllegalStateException();
    }

    @Test
    void passes() {}
  }

  private final JunitDriver four = new Junit4();
  private final JunitDriver five = new Junit5();

  /** Whether each test has passed, in the order of their ends. */
  private static Map<String, Boolean> results(Consumer<JunitDriver.Listener> run) {
    Map<String, Boolean> passed = new LinkedHashMap<>();
    run.accept(name -> failure -> passed.put(name, failure == null));
    return passed;
  }

  @Test
  void junit4RunsMethodsInTheOrderGiven() throws NoSuchMethodException {
    Method passes = Four.class.getMethod("passes");
    Method fails = Four.class.getMethod("fails");
    assertEquals(
        "{passes=true, fails=false}",
        results(to -> four.runMethods(List.of(passes, fails), to)).toString());
    assertEquals(
        "{fails=false, passes=true}",
        results(to -> four.runMethods(List.of(fails, passes), to)).toString());
  }

  @Test
  void aNestedClassIsOneMemberAndASkipIsNoFailure() {
    assertEquals(
        Map.of("fails", false, "skips", true, "Inner", true),
        results(to -> five.runMembers(Five.class, List.of(), to)));
  }

  @Test
  void onlyTheNamedMembersRun() {
    assertEquals(
        Map.of("Inner", true), results(to -> five.runMembers(Five.class, List.of("Inner"), to)));
    assertEquals(
        Map.of("fails", false), results(to -> four.runMembers(Four.class, List.of("fails"), to)));
  }

  @Test
  void aFailedSetUpIsChargedToTheClassOrToEachMethod() throws NoSuchMethodException {
    assertEquals(Map.of("", false), results(to -> five.runMembers(Broken.class, List.of(), to)));
    List<Method> methods = List.of(Broken.class.getDeclaredMethod("passes"));
    assertEquals(Map.of("passes", false), results(to -> five.runMethods(methods, to)));
  }

  @Test
  void anIdRunsItsTestAloneAndMeansNothingToTheOtherDriver() {
    checkIds(four, five, Four.class, 2);
    checkIds(five, four, Five.class, 3);
  }

  private static void checkIds(JunitDriver own, JunitDriver other, Class<?> type, int count) {
    Map<String, Boolean> all = results(to -> own.runIds(type, List.of(), to));
    assertEquals(count, all.size());
    for (String id : all.keySet()) {
      assertEquals(Map.of(id, all.get(id)), results(to -> own.runIds(type, List.of(id), to)));
      assertEquals(Map.of(), results(to -> other.runIds(type, List.of(id), to)));
    }
  }
}
