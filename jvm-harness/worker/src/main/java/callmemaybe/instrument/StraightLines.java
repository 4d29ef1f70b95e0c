package callmemaybe.instrument;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

/**
 * The lines that run from a place in a method until its next decision. They let the report show
 * covered lines with no probe for each.
 */
final class StraightLines implements Opcodes {
  private final Map<AbstractInsnNode, Integer> lineOf = new HashMap<>();

  /** Make it before any pass changes the code. What a pass adds belongs to no line. */
  StraightLines(MethodNode method) {
    int line = 0;
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof LineNumberNode) {
        line = ((LineNumberNode) instruction).line;
      } else if (line > 0 && instruction.getOpcode() >= 0) {
        lineOf.put(instruction, line);
      }
    }
  }

  Set<Integer> from(AbstractInsnNode start) {
    Set<Integer> lines = new TreeSet<>();
    Set<AbstractInsnNode> seen = new HashSet<>();
    for (AbstractInsnNode at = start; at != null && seen.add(at); at = after(at)) {
      // A jump past an else has the line of the statement before it, which may not have run.
      if (lineOf.containsKey(at) && (at.getOpcode() != GOTO || startsLine(at))) {
        lines.add(lineOf.get(at));
      }
    }
    return lines;
  }

  private static boolean startsLine(AbstractInsnNode instruction) {
    AbstractInsnNode before = instruction.getPrevious();
    while (before != null && before.getOpcode() < 0 && !(before instanceof LineNumberNode)) {
      before = before.getPrevious();
    }
    return before instanceof LineNumberNode;
  }

  /** Null where the method ends or decides. */
  private static AbstractInsnNode after(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    if (opcode == GOTO) {
      return ((JumpInsnNode) instruction).label;
    }
    boolean decides =
        instruction instanceof JumpInsnNode
            || instruction instanceof TableSwitchInsnNode
            || instruction instanceof LookupSwitchInsnNode;
    boolean ends = opcode == ATHROW || opcode >= IRETURN && opcode <= RETURN;
    return decides || ends ? null : instruction.getNext();
  }
}
