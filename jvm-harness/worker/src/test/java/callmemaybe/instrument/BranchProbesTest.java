package callmemaybe.instrument;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import callmemaybe.runtime.Probes;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import targets.Branches;

class BranchProbesTest {
  private final Target target = new Target(Branches.class, false);

  private List<Integer> branches(String method, Object argument) {
    target.call(method, argument);
    return target.reached(Goals.Kind.BRANCH);
  }

  @Test
  void eachLineHasTheGoalsInItsComment() throws IOException {
    target.assertGoalsAsCommented();
  }

  @Test
  void aCallReachesItsMethodAndOneSideOfEachJump() {
    List<Integer> one = branches("isMissing", null);
    List<Integer> other = branches("isMissing", "");
    assertEquals(1, one.size());
    assertEquals(1, other.size());
    assertNotEquals(one, other);
    int method = target.reached(Goals.Kind.METHOD).get(0);
    assertEquals("isMissing(Ljava/lang/Object;)Z", target.goals.get(method).method);
  }

  @Test
  void aBranchKnowsWhatHoldsOnIt() {
    assertEquals("value == null", wordsOf("isMissing", null));
    assertEquals("number > 1000", wordsOf("isLarge", 1001L));
    assertEquals("number != 42", wordsOf("isAnswer", 7));
    assertEquals("!word.equals(\"hello\")", wordsOf("greets", "bye"));
  }

  @Test
  void aBranchKnowsTheLinesThatItLeadsTo() {
    assertEquals(Set.of(39), target.goals.get(branches("days", 2).get(0)).lines);
    int method = target.reached(Goals.Kind.METHOD).get(0);
    assertEquals(Set.of(37), target.goals.get(method).lines);
  }

  private String wordsOf(String method, Object argument) {
    return target.goals.get(branches(method, argument).get(0)).words;
  }

  @Test
  void onlyEqualOperandsReachTheBoundary() {
    target.call("isLarge", 1001L);
    assertEquals(0, target.reached(Goals.Kind.BOUNDARY).size());
    target.call("isLarge", 1000L);
    assertEquals(1, target.reached(Goals.Kind.BOUNDARY).size());
  }

  @Test
  void aSwitchOnStringsMissesATextAndNotItsHash() {
    target.call("length", "weak");
    Probes.NearMiss miss = Probes.nearMisses[0];
    assertEquals(
        List.of("weak", "week", 1.0), List.of(miss.leftText, miss.rightText, miss.distance));
  }

  @Test
  void casesThatShareTheirCodeShareAGoal() {
    assertEquals(branches("days", 4), branches("days", 6));
    assertEquals(branches("days", 1), branches("days", 5));
    assertNotEquals(branches("days", 2), branches("days", 4));
  }

  @Test
  void probesLeaveResultsAlone() {
    for (double number : new double[] {Double.NaN, -0.0, 0.5, Double.NEGATIVE_INFINITY}) {
      assertEquals(Branches.isSmall(number), target.call("isSmall", number));
    }
    for (long number : new long[] {Long.MIN_VALUE, 1000, Long.MAX_VALUE}) {
      assertEquals(Branches.isLarge(number), target.call("isLarge", number));
    }
  }

  @Test
  void aNearMissHasItsOperandsAndTheirDistance() {
    target.call("isAnswer", 40);
    Probes.NearMiss miss = Probes.nearMisses[0];
    assertEquals(1, Probes.nearMissCount);
    assertEquals(Probes.INTEGERS, miss.operands);
    assertEquals(List.of(40L, 42L, 2.0), List.of(miss.left, miss.right, miss.distance));
  }

  @Test
  void aMissIsNoNewsIfAnotherWasCloserOrTheGoalIsReached() {
    target.call("isAnswer", 40);
    target.call("isAnswer", 7);
    assertEquals(0, Probes.nearMissCount);
    target.call("isAnswer", 42);
    target.call("isAnswer", 41);
    assertEquals(0, Probes.nearMissCount);
  }

  @Test
  void textsAreAsFarApartAsTheyHaveDifferentLetters() {
    target.call("greets", "help");
    Probes.NearMiss miss = Probes.nearMisses[0];
    assertEquals(
        List.of("help", "hello", 2.0), List.of(miss.leftText, miss.rightText, miss.distance));
  }
}
