package callmemaybe.runtime;

import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;

/** Replaces the standard streams by ones that discard output and stop a call that misuses them. */
public final class StandardStreams {
  private static final int MOST_BYTES_IN_A_CALL = 16 * 1024;

  private static long written;

  private StandardStreams() {}

  public static void install() {
    System.setOut(new Sink());
    System.setErr(new Sink());
    System.setIn(
        new InputStream() {
          @Override
          public int read() {
            Guard.refuse(Hazard.STDIN, "System.in");
            return -1;
          }

          @Override
          public int available() {
            return read() + 1;
          }

          @Override
          public void close() {
            Guard.refuse(Hazard.GLOBAL_STATE, "System.in.close");
          }
        });
  }

  public static void beginCall() {
    written = 0;
  }

  private static final class Sink extends PrintStream {
    Sink() {
      super(new Counter());
    }

    @Override
    public void close() {
      if (Guard.watching()) {
        throw Guard.stop(Hazard.GLOBAL_STATE, "closing a standard stream");
      }
    }
  }

  private static final class Counter extends OutputStream {
    @Override
    public void write(int value) {
      count(1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      count(length);
    }

    /** Marks without throwing, which would leave the stream's buffers half flushed. */
    private static void count(int bytes) {
      if (Guard.watching() && (written += bytes) > MOST_BYTES_IN_A_CALL) {
        Guard.mark(Hazard.FLOOD, "standard output");
        Fuel.fill(0);
      }
    }
  }
}
