package callmemaybe.score;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.nio.file.Path;

/** Takes the coverage from JaCoCo's agent piece by piece, so that a failing test's can be lost. */
final class Probes {
  private final Object agent;
  private final Method take;
  private final OutputStream out;

  Probes(Path file) throws IOException, ReflectiveOperationException {
    agent = Class.forName("org.jacoco.agent.rt.RT").getMethod("getAgent").invoke(null);
    take = Class.forName("org.jacoco.agent.rt.IAgent").getMethod("getExecutionData", boolean.class);
    // A channel would be closed by a test that leaves its thread interrupted.
    out = new FileOutputStream(file.toFile());
  }

  /** Writes what has been covered since the last call. JaCoCo reads such pieces as one file. */
  void keep() {
    try {
      out.write(takeAndReset());
    } catch (IOException unwritable) {
      throw new UncheckedIOException(unwritable);
    }
  }

  void discard() {
    takeAndReset();
  }

  private byte[] takeAndReset() {
    try {
      return (byte[]) take.invoke(agent, true);
    } catch (ReflectiveOperationException failure) {
      throw new IllegalStateException("JaCoCo's agent gave no data", failure);
    }
  }
}
