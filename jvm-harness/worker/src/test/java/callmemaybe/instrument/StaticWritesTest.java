package callmemaybe.instrument;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import callmemaybe.runtime.Guard;
import callmemaybe.runtime.Hazard;
import callmemaybe.runtime.Stop;
import org.junit.jupiter.api.Test;
import targets.Statics;

class StaticWritesTest {
  private final Target target = new Target(Statics.class, false);

  @Test
  void aSettingIsRefusedBeforeItChanges() {
    assertInstanceOf(Stop.class, target.call("setLimit", 9));
    assertEquals(Hazard.STATIC_STATE, Guard.hazard());
    assertEquals("targets.Statics.limit", Guard.detail());
    assertEquals(3, target.call("limit"));
  }

  @Test
  void flippingASwitchIsRefused() {
    assertInstanceOf(Stop.class, target.call("toggle"));
  }

  @Test
  void countersAndCachesAreLetThrough() {
    assertEquals(1, target.call("next"));
    assertEquals("made", target.call("cached"));
  }
}
