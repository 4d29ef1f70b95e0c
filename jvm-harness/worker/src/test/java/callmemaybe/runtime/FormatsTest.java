package callmemaybe.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class FormatsTest {
  @Test
  void theNearestKeySharesTheLongestStartHoweverLongTheText() {
    List<String> keys = List.of("app.name", "db.url", "db.user");
    String text = "db.us" + "x".repeat(4_000_000);
    assertEquals(
        "db.user",
        assertTimeoutPreemptively(Duration.ofSeconds(20), () -> Formats.nearest(keys, text)));
  }
}
