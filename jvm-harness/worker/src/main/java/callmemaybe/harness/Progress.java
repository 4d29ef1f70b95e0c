package callmemaybe.harness;

import java.nio.ByteBuffer;

/**
 * The call in flight, in memory that outlives the worker. See {@code
 * crates/jvm/src/workers/progress.rs}.
 */
final class Progress {
  private static final int ITEM = 0;
  private static final int STATEMENT = 4;
  private static final int BEAT = 8;
  private static final int TIMED_OUT = 12;
  private static final int THREADS = 16;
  private static final int FULL_HEAP = 20;

  private final ByteBuffer shared;
  private int beats;

  Progress(ByteBuffer shared) {
    this.shared = shared;
  }

  /** Names the sequence of the batch, or the test of the run, that starts now. */
  void beginItem(int index) {
    shared.putInt(ITEM, index);
    beginStatement(0);
  }

  void beginStatement(int index) {
    shared.putInt(STATEMENT, index);
    shared.putInt(BEAT, ++beats);
  }

  int beat() {
    return shared.getInt(BEAT);
  }

  void timedOut() {
    shared.putInt(TIMED_OUT, 1);
  }

  /** Keeps the highest count of the subject's own threads. */
  void noteThreads(int count) {
    if (count > shared.getInt(THREADS)) {
      shared.putInt(THREADS, count);
    }
  }

  void noteFullHeap() {
    shared.putInt(FULL_HEAP, 1);
  }
}
