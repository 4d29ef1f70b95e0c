package callmemaybe.harness;

import callmemaybe.runtime.Fuel;
import callmemaybe.runtime.Globals;
import callmemaybe.runtime.Guard;
import callmemaybe.runtime.Hazard;
import callmemaybe.runtime.Mutants;
import callmemaybe.runtime.Probes;
import callmemaybe.runtime.Sources;
import callmemaybe.runtime.StandardStreams;
import callmemaybe.runtime.StaticState;
import callmemaybe.runtime.Stop;
import callmemaybe.runtime.TestFolder;
import callmemaybe.runtime.Threads;
import callmemaybe.runtime.Variation;
import callmemaybe.runtime.Wishes;
import java.util.Arrays;
import java.util.Set;

/** Runs batches of sequences, and reports what each statement did. */
final class SequenceRunner {
  private static final int MOST_STATEMENTS = 256;
  private static final int NO_STATEMENT = 255;
  private static final long LEAST_FUEL_TO_UNDO = 200_000;

  /** A taint bit beside those of {@link Sources}. */
  private static final int CHANGED_STATIC_STATE = 16;

  private final Progress progress;
  private final Watchdog watchdog;
  private final Operations operations;
  private final Set<String> ownClasses;
  private final ValueWriter values;
  private final FailureWriter failures;
  private final Thread thread = Thread.currentThread();
  private final String threadName = thread.getName();
  private final int threadPriority = thread.getPriority();
  private final Object[] variables = new Object[MOST_STATEMENTS];

  private long fuel;
  private boolean steers;
  private boolean detailed;

  /** How many statements have returned, or zero if one was stopped and may be run again. */
  private int returned;

  SequenceRunner(
      Progress progress,
      Watchdog watchdog,
      Operations operations,
      Names names,
      Set<String> ownClasses) {
    this.ownClasses = ownClasses;
    this.progress = progress;
    this.watchdog = watchdog;
    this.operations = operations;
    this.values = new ValueWriter(names, variables);
    this.failures = new FailureWriter(names);
  }

  void runBatch(WireReader in, WireWriter out) {
    steers = in.flag();
    boolean listens = in.flag();
    detailed = in.flag();
    fuel = in.i64();
    Mutants.activate(in.i32(), Long.MAX_VALUE);
    int count = in.i32();
    watchdog.watch(fuel);
    for (int index = 0; index < count; index++) {
      progress.beginItem(index);
      Variation variation = Variation.enter(in.i32());
      Sources.beginSequence(variation);
      operations.enter(variation);
      Probes.beginSequence(steers);
      Wishes.beginSequence(listens);
      int last = runSequence(in, out);
      tearDown(last, out);
      Probes.dropKnownGoals(returned);
      GoalWriter.writeReached(out);
      GoalWriter.writeNearMisses(out);
      writeWishes(out);
      out.u16(Sources.remembered());
    }
    watchdog.rest();
  }

  /** Returns the last statement that has run. */
  private int runSequence(WireReader in, WireWriter out) {
    int length = in.u8();
    int last = 0;
    boolean going = true;
    returned = 0;
    for (int index = 0; index < length; index++) {
      Operation operation = operations.get(in.i32());
      boolean mayThrow = in.flag();
      Object[] inputs = new Object[in.u8()];
      boolean ready = true;
      for (int i = 0; i < inputs.length; i++) {
        int tag = in.u8();
        inputs[i] = tag == Tags.VARIABLE ? variables[in.u8()] : in.literal(tag);
        // A null that no literal spells out would pass for the subject's own.
        ready &= tag != Tags.VARIABLE || inputs[i] != null;
        if (tag == Tags.STRING) {
          Wishes.give((String) inputs[i]);
        }
      }
      variables[index] = null;
      if (going && !ready) {
        out.u8(Tags.SKIPPED);
        going = mayThrow;
      } else if (going) {
        last = index;
        going = runStatement(index, operation, inputs, out) || (mayThrow && Guard.hazard() == null);
      }
    }
    out.u8(Tags.END);
    Arrays.fill(variables, 0, length, null);
    return last;
  }

  /** Writes the statement that is to blame if the sequence leaves something behind. */
  private void tearDown(int last, WireWriter out) {
    Guard.clear();
    int culprit = last;
    if (FixtureRunner.hasTearDowns() || Threads.exist()) {
      undo();
      int starter = Threads.firstAlive();
      if (starter >= 0) {
        Guard.clear();
        Guard.mark(Hazard.THREAD, "Thread.start");
        culprit = starter;
      }
    }
    boolean hadFields = Globals.hasFields();
    Threads.endSequence();
    Globals.endSequence();
    TestFolder.delete();
    if (hadFields && StaticState.changed()) {
      Guard.mark(Hazard.STATIC_STATE, "one that is not put back");
    }
    out.u8(Guard.hazard() == null ? NO_STATEMENT : culprit);
    if (Guard.hazard() != null) {
      returned = 0;
      writeHazard(out);
    }
  }

  private void undo() {
    Fuel.fill(Math.max(fuel, LEAST_FUEL_TO_UNDO));
    Guard.setTearingDown(true);
    Guard.arm(true);
    if (FixtureRunner.tearDown() != null) {
      Guard.mark(Hazard.GLOBAL_STATE, "what cannot be put back");
    }
    try {
      Threads.awaitEnd();
    } catch (Stop marked) {
      // The threads are still alive then.
    }
    Guard.arm(false);
    Guard.setTearingDown(false);
    Sources.endCall();
    restoreThread();
  }

  private static void writeHazard(WireWriter out) {
    out.u8(Guard.hazard().ordinal());
    out.text(Guard.detail());
  }

  private static void writeWishes(WireWriter out) {
    out.i32(Wishes.made().size());
    for (Wishes.Wish wish : Wishes.made()) {
      out.u8(wish.statement);
      out.u8(wish.kind.ordinal());
      out.text(wish.seen);
      out.text(wish.wanted);
    }
  }

  /** Returns whether the statement ended normally. */
  private boolean runStatement(int index, Operation operation, Object[] inputs, WireWriter out) {
    progress.beginStatement(index);
    Guard.clear();
    Probes.beginStatement(index, isOwn(operation, inputs));
    StandardStreams.beginCall();
    Object result = null;
    Throwable thrown = null;
    try {
      operation.bind(operations.loader());
    } catch (ReflectiveOperationException | LinkageError unloadable) {
      Guard.mark(Hazard.LINKAGE, FailureWriter.describe(unloadable));
    }
    if (Guard.hazard() == null) {
      Fuel.fill(fuel);
      Guard.arm(true);
      try {
        result = operation.apply(inputs);
        Threads.afterStatement();
      } catch (Throwable anything) {
        thrown = anything;
      }
      Guard.arm(false);
    }
    if (result != null && operation.mayShare()) {
      StaticState.handedOutBy(operation.className);
    }
    int taint = takeTaint();
    restoreThread();
    if (thrown != null) {
      markIfHazard(thrown);
    }
    if (Guard.hazard() != null) {
      returned = 0;
      out.u8(Tags.STOPPED);
      writeHazard(out);
      return false;
    }
    if (thrown instanceof Operation.Misfit) {
      out.u8(Tags.SKIPPED);
      return false;
    }
    int trace = Probes.trace();
    int spent = Fuel.spent();
    if (thrown == null) {
      values.write(result, index, detailed, out);
      variables[index] = result;
      returned++;
    } else {
      failures.write(thrown, detailed, steers, fuel, out);
    }
    out.u16(taint);
    out.i32(trace);
    out.i32(spent);
    return thrown == null;
  }

  private static int takeTaint() {
    // Fields that will be put back are looked at when they have been.
    boolean hasChanged = !Globals.hasFields() && StaticState.changed();
    return Sources.endCall()
        | (hasChanged ? CHANGED_STATIC_STATE : 0)
        | (Threads.exist() ? Sources.THREADS : 0);
  }

  private boolean isOwn(Operation operation, Object[] inputs) {
    return ownClasses.contains(operation.className)
        || (operation.kind == Operation.Kind.INSTANCE_METHOD
            && inputs[0] != null
            && ownClasses.contains(inputs[0].getClass().getName()));
  }

  private void restoreThread() {
    if (Thread.interrupted()) {
      Guard.mark(Hazard.GLOBAL_STATE, "the thread's interrupt flag");
    }
    if (thread.getContextClassLoader() != operations.loader()
        || thread.getPriority() != threadPriority
        || !thread.getName().equals(threadName)) {
      Guard.mark(Hazard.GLOBAL_STATE, "the current thread");
      thread.setContextClassLoader(operations.loader());
      thread.setPriority(threadPriority);
      thread.setName(threadName);
    }
  }

  private static void markIfHazard(Throwable thrown) {
    Throwable cause = thrown;
    for (int depth = 0; cause != null && depth < 4; depth++) {
      if (cause instanceof OutOfMemoryError) {
        Guard.mark(Hazard.MEMORY, Hazard.OUT_OF_MEMORY);
      } else if (cause instanceof LinkageError) {
        Guard.mark(Hazard.LINKAGE, FailureWriter.describe(cause));
      }
      cause = FailureWriter.causeOf(cause);
    }
  }
}
