package callmemaybe.runtime;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StrangerTest {
  @Test
  void aTextKeepsItsFormWithOtherLettersDigitsAndLengths() {
    assertEquals("/cbc/ba-21.1", Stranger.text("/ab/z-10.9"));
  }

  @Test
  void aSwitchIsFlipped() {
    assertEquals("false", Stranger.text("TRUE"));
    assertEquals("true", Stranger.text("false"));
  }

  @Test
  void aUrlKeepsItsScheme() {
    assertEquals("jdbc:db://cb", Stranger.text("jdbc:db://a"));
  }

  @Test
  void aTextWithoutLettersOrDigitsStillDiffers() {
    assertEquals("x", Stranger.text(""));
    assertEquals("/x", Stranger.text("/"));
  }

  @Test
  void itRunsAnOlderJavaOnAnotherSystem() {
    String release = Stranger.property("java.specification.version", "", false);
    assertEquals(Runtime.version().feature() - 1, Integer.parseInt(release));
    String system = System.getProperty("os.name");
    assertNotEquals(system, Stranger.property("os.name", system, false));
    assertEquals("ISO-8859-1", Stranger.property("file.encoding", "UTF-8", false));
  }

  @Test
  void aBareMachineHasOnlyTheJvmsOwnProperties() {
    assertNull(Stranger.property("app.mode", "a", true));
    assertEquals("cb", Stranger.property("app.mode", "a", false));
    assertEquals("cb", Stranger.property("user.name", "a", true));
  }

  @Test
  void aResourceHasItsBytesAtAnotherPath(@TempDir Path folder) throws IOException {
    Path file = Files.write(folder.resolve("data.bin"), new byte[] {7});
    URL shown = Stranger.resource(file.toUri().toURL(), "data.bin");
    assertTrue(shown.getPath().matches("/elsewhere\\w+/data.bin"), shown.getPath());
    try (InputStream in = shown.openStream()) {
      assertArrayEquals(new byte[] {7}, in.readAllBytes());
    }
  }
}
