package callmemaybe.instrument;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;

import callmemaybe.runtime.Guard;
import callmemaybe.runtime.Hazard;
import callmemaybe.runtime.Stop;
import org.junit.jupiter.api.Test;
import targets.Loops;

class FuelMeterTest {
  private final Target target = new Target(Loops.class, false);

  @Test
  void aCallAndEachRoundOfALoopCostOneUnit() {
    assertEquals(Target.FUEL - 1, target.call("count", Target.FUEL - 1));
    assertInstanceOf(Stop.class, target.call("count", Target.FUEL));
    assertEquals(Hazard.FUEL, Guard.hazard());
  }

  @Test
  void theHazardStaysIfTheSubjectSwallowsTheStop() {
    assertEquals(0, target.call("swallow"));
    assertEquals(Hazard.FUEL, Guard.hazard());
  }

  @Test
  void aHugeArrayIsStoppedBeforeItIsMade() {
    assertEquals(100, target.call("allocate", 100));
    assertInstanceOf(Stop.class, target.call("allocate", Integer.MAX_VALUE));
    assertEquals(Hazard.MEMORY, Guard.hazard());
  }

  @Test
  void noCallPaysForAStaticInitialiser() {
    assertEquals(10_000, target.call("initialised"));
    assertNull(Guard.hazard());
  }
}
