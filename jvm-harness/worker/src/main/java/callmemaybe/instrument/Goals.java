package callmemaybe.instrument;

import callmemaybe.runtime.Probes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Numbers the goals of one subject as its classes are instrumented. */
public final class Goals {
  /** The ordinals are on the wire: see {@code crates/jvm/src/workers/wire}. */
  public enum Kind {
    METHOD,
    BRANCH,
    BOUNDARY,
    MUTANT
  }

  /** A place in the code that a test can reach. */
  public static final class Goal {
    public final Kind kind;
    public final String className;
    public final String method;

    /** Where it is, or 0 in a class without line numbers. */
    public final int line;

    /** What a mutant changes, or what holds on a branch. It may be empty. */
    public final String words;

    /** Those that run from here to the next decision. Only a method and a branch have any. */
    public final Set<Integer> lines;

    Goal(Kind kind, String className, String method, int line, String words, Set<Integer> lines) {
      this.kind = kind;
      this.className = className;
      this.method = method;
      this.line = line;
      this.words = words;
      this.lines = lines;
    }
  }

  final boolean hasMutants;

  private final List<Goal> goals = new ArrayList<>();
  private final List<Probes.Switch> switches = new ArrayList<>();
  private int firstBeyond = Integer.MAX_VALUE;

  public Goals(boolean hasMutants) {
    this.hasMutants = hasMutants;
  }

  int add(Goal goal) {
    goals.add(goal);
    return goals.size() - 1;
  }

  /** The goals from now on are in classes that the subject only calls. */
  public void goBeyond() {
    firstBeyond = size();
  }

  boolean isBeyond() {
    return size() >= firstBeyond;
  }

  int addSwitch(Probes.Switch table) {
    switches.add(table);
    return switches.size() - 1;
  }

  int size() {
    return goals.size();
  }

  void truncate(int size) {
    goals.subList(size, goals.size()).clear();
  }

  /** Makes these the goals that the probes record, and returns them. */
  public List<Goal> activate() {
    Probes.reset(size(), firstBeyond, switches.toArray(new Probes.Switch[0]));
    return goals;
  }
}
