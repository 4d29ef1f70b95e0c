package callmemaybe.harness;

import callmemaybe.instrument.Goals;
import callmemaybe.runtime.Globals;
import callmemaybe.runtime.Guard;
import callmemaybe.runtime.IdentityHashes;
import callmemaybe.runtime.Logging;
import callmemaybe.runtime.Machine;
import callmemaybe.runtime.Sources;
import callmemaybe.runtime.StandardStreams;
import callmemaybe.runtime.StaticState;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The work on one subject: its goals, its class loader, and the operations defined so far. */
final class Session {
  private static ClassPath classPath;
  private static Watchdog watchdog;

  private final Map<String, byte[]> probed = new HashMap<>();
  private final Operations operations = new Operations(() -> new SubjectLoader(classPath, probed));
  private final SequenceRunner runner;

  /** The subject, and what it inherits from. The other probed classes lie beyond it. */
  private final Set<String> own;

  Session(Progress progress, WireReader in, WireWriter out) throws IOException {
    List<String> entries = in.texts();
    if (classPath == null || !classPath.entries().equals(entries)) {
      classPath = new ClassPath(entries);
    }
    if (watchdog == null) {
      StandardStreams.install();
      Guard.adoptThread();
      watchdog = Watchdog.start(progress);
    }
    Machine.beginSubject(entries);
    Sources.beginSubject();
    Goals goals = new Goals(in.flag());
    List<String> classes = in.texts();
    Globals.beginSubject();
    // The subject comes first, and then what it inherits from.
    Logging.beginSubject(!classes.isEmpty() && Logging.isFramework(classes.get(0)));
    for (String name : classes) {
      probed.put(name, classPath.withProbes(name, goals));
    }
    own = Set.copyOf(probed.keySet());
    goals.goBeyond();
    for (String name : in.texts()) {
      probed.put(name, classPath.withProbes(name, goals));
    }
    Names names = new Names();
    GoalWriter.writeAll(goals.activate(), names, out);
    runner = new SequenceRunner(progress, watchdog, operations, names, own);
    renew(false);
  }

  /** Forgets all static state, and any initialiser that has failed. */
  void renew(boolean watchStaticState) {
    operations.renew();
    IdentityHashes.forgetObjects();
    StaticState.watch(operations.loader(), watchStaticState ? own : Set.of());
  }

  void run(WireReader in, WireWriter out) {
    for (int left = in.i32(); left > 0; left--) {
      operations.define(in);
    }
    runner.runBatch(in, out);
  }
}
