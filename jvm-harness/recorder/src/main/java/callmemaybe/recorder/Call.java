package callmemaybe.recorder;

import java.util.List;
import java.util.Map;

/** A call that has not ended yet. */
final class Call {
  /** What one thread is doing. */
  static final class Stack {
    Call top;

    /** The constructor that is about to call another with {@code this} or {@code super}. */
    Call delegator;

    /** In a static initialiser, or in the recorder itself. */
    boolean isMuted;

    /** The blocks that this thread was the first to run. */
    int newBlocks;
  }

  final Site site;
  final Stack stack;
  final Call caller;
  final int depth;
  final int newBlocksBefore;

  /** For a constructor that only does a part of another's work: that other. */
  Call delegator;

  long start;
  Object receiver;
  Object[] arguments;
  boolean hasEnded;

  /** Its line so far. Null if its method's share of calls was used up when it began. */
  Map<String, Object> line;

  /** Its inputs as the line has them. */
  List<Object> described;

  Call(Site site, Stack stack) {
    this.site = site;
    this.stack = stack;
    caller = stack.top;
    depth = caller == null ? 0 : caller.depth + 1;
    newBlocksBefore = stack.newBlocks;
  }
}
