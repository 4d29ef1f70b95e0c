package callmemaybe.score;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class CategoriesTest {
  interface Slow {}

  interface Flaky {}

  private static boolean match(String expression, Class<?>... categories) {
    return Categories.match(Arrays.asList(categories), expression);
  }

  @Test
  void andBindsTighterThanOr() {
    assertTrue(match("Slow OR Big AND NOT Flaky", Slow.class, Flaky.class));
  }

  @Test
  void parenthesesGoFirst() {
    assertTrue(match("(Slow OR Big) AND NOT Flaky", Slow.class));
    assertFalse(match("(Slow OR Big) AND NOT Flaky", Slow.class, Flaky.class));
    assertFalse(match("!(Big | (Slow & Flaky))", Slow.class, Flaky.class));
    assertTrue(match("NOT(Slow AND Flaky)", Slow.class));
  }
}
