package callmemaybe.instrument;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import callmemaybe.runtime.Guard;
import callmemaybe.runtime.Hazard;
import callmemaybe.runtime.Probes;
import callmemaybe.runtime.Sources;
import callmemaybe.runtime.Stop;
import org.junit.jupiter.api.Test;
import targets.Calls;

class CallSitesTest {
  private final Target target = new Target(Calls.class, false);

  @Test
  void theClockRepeatsAndTaintsTheCall() {
    Object first = target.call("now");
    assertEquals(Sources.CLOCK, target.taint);
    assertEquals(first, target.call("nowByReference"));
    assertEquals(Sources.CLOCK, target.taint);
  }

  @Test
  void anIdentityHashRepeatsAndTaintsTheCall() {
    assertEquals(target.call("hash", new Object()), target.call("hash", new Object()));
    assertEquals(Sources.IDENTITY, target.taint);
  }

  @Test
  void aHashByValueIsLeftAlone() {
    assertEquals("text".hashCode(), target.call("hash", "text"));
    assertEquals(0, target.taint);
  }

  @Test
  void aSystemPropertyTaintsTheCall() {
    target.call("property");
    assertEquals(Sources.ENVIRONMENT, target.taint);
  }

  @Test
  void theCodeIsWatchedAgainAfterALoggingCallThatThrows() {
    target.call("levelOrProperty", "no level");
    assertEquals(Sources.ENVIRONMENT, target.taint);
    assertFalse(Guard.isRunnerExempt());
  }

  @Test
  void aShortSleepPassesAndALongOneIsRefused() {
    assertNull(target.call("sleep", 5L));
    assertInstanceOf(Stop.class, target.call("sleep", 5000L));
    assertEquals(Hazard.WAIT, Guard.hazard());
  }

  @Test
  void onlyAnExceptionThatTheCodeMakesIsDeliberate() {
    assertTrue(Probes.isDeliberate((Throwable) target.call("length", null, true)));
    assertFalse(Probes.isDeliberate((Throwable) target.call("length", null, false)));
  }
}
