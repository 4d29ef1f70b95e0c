package callmemaybe.instrument;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import targets.Mutated;

class MutantSwitchesTest {
  private final Target target = new Target(Mutated.class, true);

  /** The result under each mutant that the plain call reaches, by what the mutant changes. */
  private Map<String, Object> mutated(String method, Object... arguments) {
    target.call(method, arguments);
    Map<String, Object> results = new HashMap<>();
    for (int mutant : target.reached(Goals.Kind.MUTANT)) {
      results.put(target.goals.get(mutant).words, target.callWith(mutant, method, arguments));
    }
    return results;
  }

  @Test
  void eachLineHasTheGoalsInItsComment() throws IOException {
    target.assertGoalsAsCommented();
  }

  @Test
  void withoutAMutantTheCodeDoesWhatItDid() {
    assertEquals(Integer.MIN_VALUE, target.call("sum", Integer.MAX_VALUE, 1));
    assertEquals(-3L, target.call("negated", 3L));
    assertEquals("+", target.call("sign", 0));
    assertEquals("a", target.call("cleared", "ab"));
  }

  @Test
  void arithmeticAndResultsAreChanged() {
    assertEquals(
        Map.of("- in the place of +", 3, "a result that is always 0", 0), mutated("sum", 5, 2));
    assertEquals(3L, mutated("negated", 3L).get("a missing minus sign"));
  }

  @Test
  void conditionsAreNegatedAndMovedByOne() {
    assertEquals(
        Map.of(
            "a negated condition", "-",
            "a comparison that is off by one", "-",
            "a result that is always empty", ""),
        mutated("sign", 0));
  }

  @Test
  void aCallWithoutAResultIsLeftOut() {
    assertEquals("ab", mutated("cleared", "ab").get("a missing call of setLength()"));
  }

  @Test
  void aMutantThatWouldMakeNoDifferenceIsNotReached() {
    assertEquals(Map.of(), mutated("sum", 0, 0));
    assertFalse(mutated("sign", 5).containsKey("a comparison that is off by one"));
  }
}
