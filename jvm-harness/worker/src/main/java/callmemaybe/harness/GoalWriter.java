package callmemaybe.harness;

import callmemaybe.instrument.Goals;
import callmemaybe.runtime.Probes;
import java.util.List;

/** Describes the goals of a subject, and what the {@link Probes} have recorded of them. */
final class GoalWriter {
  private GoalWriter() {}

  static void writeAll(List<Goals.Goal> goals, Names names, WireWriter out) {
    out.i32(goals.size());
    for (Goals.Goal goal : goals) {
      out.u8(goal.kind.ordinal());
      names.write(goal.className, out);
      names.write(goal.method, out);
      out.i32(goal.line);
      names.write(goal.words, out);
      out.i32(goal.lines.size());
      goal.lines.forEach(out::i32);
    }
  }

  static void writeReached(WireWriter out) {
    // Another thread of the subject's may reach more meanwhile.
    int count = Probes.reachedCount;
    out.i32(count);
    for (int i = 0; i < count; i++) {
      out.i32(Probes.reached[i]);
    }
  }

  static void writeNearMisses(WireWriter out) {
    out.i32(Probes.nearMissCount);
    for (int i = 0; i < Probes.nearMissCount; i++) {
      Probes.NearMiss miss = Probes.nearMisses[i];
      out.i32(miss.goal << 8 | miss.statement);
      out.i64(Double.doubleToLongBits(miss.distance));
      out.u8(miss.operands);
      if (miss.operands == Probes.TEXTS) {
        out.text(miss.leftText);
        out.text(miss.rightText);
      } else if (miss.operands != Probes.NONE) {
        out.i64(miss.left);
        out.i64(miss.right);
      }
    }
  }
}
