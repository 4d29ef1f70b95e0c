package callmemaybe.harness;

import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * The entry point that the worker calls over JNI. {@code crates/jvm/src/workers/wire} is the other
 * side.
 */
public final class Harness {
  private static final int OPEN = 1;
  private static final int RENEW = 2;
  private static final int RUN = 3;
  private static final int COMPILE = 4;
  private static final int TEST = 5;
  private static final int OPEN_SUITE = 6;
  private static final int SURVEY = 7;
  private static final int TRY_MUTANT = 8;
  private static final int FAILING_MEMBERS = 9;

  private static Progress progress;
  private static Session session;
  private static SuiteSession suite;

  private Harness() {}

  /** Takes the memory that the supervisor reads when this worker dies. */
  public static void start(ByteBuffer shared) {
    progress = new Progress(shared);
  }

  /** Answers one request. An exception from here ends the worker. */
  public static byte[] handle(byte[] request) throws IOException, ReflectiveOperationException {
    WireReader in = new WireReader(request);
    WireWriter out = new WireWriter();
    int kind = in.u8();
    switch (kind) {
      case OPEN:
        session = new Session(progress, in, out);
        break;
      case RENEW:
        session.renew(in.flag());
        break;
      case RUN:
        session.run(in, out);
        break;
      case COMPILE:
        TestCompiler.compile(in, out);
        break;
      case TEST:
        TestRun.run(progress, in, out);
        break;
      case OPEN_SUITE:
        suite = new SuiteSession(progress, in, out);
        break;
      case SURVEY:
        suite.survey(in, out);
        break;
      case TRY_MUTANT:
        suite.tryMutant(in, out);
        break;
      case FAILING_MEMBERS:
        suite.writeFailingMembers(in, out);
        break;
      default:
        throw new IllegalArgumentException("unknown request " + kind);
    }
    return out.toBytes();
  }
}
