package callmemaybe.instrument;

import static callmemaybe.instrument.Code.PROBES;
import static callmemaybe.instrument.Code.call;
import static callmemaybe.instrument.Code.op;
import static callmemaybe.instrument.Code.push;

import callmemaybe.runtime.Probes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

/** Before each conditional jump and switch of a method, hands copies of the operands to a probe. */
final class BranchProbes implements Opcodes {
  private static final String TWO_OBJECTS = "Ljava/lang/Object;Ljava/lang/Object;";

  /** Methods that compare their receiver with their one argument. */
  private static final Set<String> COMPARING =
      Set.of(
          "equals",
          "equalsIgnoreCase",
          "contentEquals",
          "startsWith",
          "endsWith",
          "contains",
          "containsKey",
          "indexOf",
          "compareTo");

  private final String className;
  private final MethodNode method;
  private final InsnList code;
  private final Goals goals;
  private final Map<AbstractInsnNode, String[]> conditions;
  private final StraightLines lines;

  /** The jumps that only tell strings of one hash apart. */
  private final Set<AbstractInsnNode> plumbing = new HashSet<>();

  private int line;

  /** Make it before any pass changes the code, whose conditions it reads. */
  BranchProbes(String className, MethodNode method, Goals goals) {
    this.className = className.replace('/', '.');
    this.method = method;
    this.code = method.instructions;
    this.goals = goals;
    this.conditions = goals.isBeyond() ? Map.of() : Conditions.of(method);
    this.lines = new StraightLines(method);
  }

  void insert() {
    for (AbstractInsnNode instruction : code.toArray()) {
      int opcode = instruction.getOpcode();
      if (instruction instanceof LineNumberNode) {
        line = ((LineNumberNode) instruction).line;
      } else if (opcode >= IFEQ && opcode <= IFLE && !plumbing.contains(instruction)) {
        againstZero(instruction, opcode - IFEQ);
      } else if (opcode >= IF_ICMPEQ && opcode <= IF_ICMPLE) {
        probe(instruction, Code.of(op(DUP2)), "ints", "II", opcode - IF_ICMPEQ);
      } else if (opcode == IF_ACMPEQ || opcode == IF_ACMPNE) {
        probe(instruction, Code.of(op(DUP2)), "references", TWO_OBJECTS, opcode - IF_ACMPEQ);
      } else if (opcode == IFNULL || opcode == IFNONNULL) {
        InsnList copy = Code.of(op(DUP), op(ACONST_NULL));
        probe(instruction, copy, "references", TWO_OBJECTS, opcode - IFNULL);
      } else if (instruction instanceof TableSwitchInsnNode) {
        TableSwitchInsnNode table = (TableSwitchInsnNode) instruction;
        int[] keys = new int[table.labels.size()];
        for (int i = 0; i < keys.length; i++) {
          keys[i] = table.min + i;
        }
        select(table, keys, table.labels, table.dflt);
      } else if (instruction instanceof LookupSwitchInsnNode) {
        LookupSwitchInsnNode lookup = (LookupSwitchInsnNode) instruction;
        int[] keys = new int[lookup.keys.size()];
        for (int i = 0; i < keys.length; i++) {
          keys[i] = lookup.keys.get(i);
        }
        select(lookup, keys, lookup.labels, lookup.dflt);
      }
    }
    int entry = goal(Goals.Kind.METHOD, "", code.getFirst());
    code.insert(Code.of(push(entry), call(PROBES, "reach", "(I)V")));
  }

  /** {@code next} is where the code goes on, if the goal is a way through it. */
  private int goal(Goals.Kind kind, String words, AbstractInsnNode next) {
    Set<Integer> run = goals.isBeyond() ? Set.of() : lines.from(next);
    return goals.add(new Goals.Goal(kind, className, method.name + method.desc, line, words, run));
  }

  /** The int that such a jump tests is often only the result of the real comparison before it. */
  private void againstZero(AbstractInsnNode jump, int relation) {
    AbstractInsnNode before = Code.straightBefore(jump);
    int opcode = before == null ? NOP : before.getOpcode();
    if (opcode == LCMP) {
      code.set(before, call(PROBES, "compare", "(JJ)I"));
      probe(jump, Code.of(op(DUP)), "heldLongs", "I", relation);
    } else if (opcode >= FCMPL && opcode <= DCMPG) {
      code.insertBefore(before, push(opcode == FCMPL || opcode == DCMPL ? -1 : 1));
      code.set(before, call(PROBES, "compare", opcode <= FCMPG ? "(FFI)I" : "(DDI)I"));
      probe(jump, Code.of(op(DUP)), "heldDoubles", "I", relation);
    } else if (comparesTwoObjects(before)) {
      // left, right -> left, right, left, right -> left, right
      code.insertBefore(before, Code.of(op(DUP2), call(PROBES, "hold", "(" + TWO_OBJECTS + ")V")));
      probe(jump, Code.of(op(DUP)), "heldTexts", "I", relation);
    } else {
      probe(jump, Code.of(op(DUP), op(ICONST_0)), "ints", "II", relation);
    }
  }

  private static boolean comparesTwoObjects(AbstractInsnNode instruction) {
    if (!(instruction instanceof MethodInsnNode)) {
      return false;
    }
    MethodInsnNode invocation = (MethodInsnNode) instruction;
    return COMPARING.contains(invocation.name) && Code.takesTwoObjects(invocation);
  }

  /** operands -> operands, copies -> operands, copies, goal, relation -> operands */
  private void probe(
      AbstractInsnNode jump, InsnList copy, String name, String operands, int relation) {
    String[] sides = conditions.get(jump);
    LabelNode target = ((JumpInsnNode) jump).label;
    copy.add(push(goal(Goals.Kind.BRANCH, sides == null ? "" : sides[0], target)));
    goal(Goals.Kind.BRANCH, sides == null ? "" : sides[1], jump.getNext());
    if (relation >= Probes.LT) {
      goal(Goals.Kind.BOUNDARY, "", null);
    }
    copy.add(push(relation));
    copy.add(call(PROBES, name, "(" + operands + "II)V"));
    code.insertBefore(jump, copy);
  }

  /**
   * A switch on a string goes by its hash, and each case then compares it with a constant. Returns
   * those, or null for any other switch.
   */
  private String[] holdText(AbstractInsnNode at, List<LabelNode> cases) {
    AbstractInsnNode hash = Code.straightBefore(at);
    if (!(hash instanceof MethodInsnNode) || !((MethodInsnNode) hash).name.equals("hashOf")) {
      return null;
    }
    code.insertBefore(
        hash, Code.of(op(DUP), op(DUP), call(PROBES, "hold", "(" + TWO_OBJECTS + ")V")));
    String[] texts = new String[cases.size()];
    for (int i = 0; i < texts.length; i++) {
      AbstractInsnNode next = cases.get(i);
      while (next.getOpcode() < 0 || next.getOpcode() == ALOAD) {
        next = next.getNext();
      }
      Object constant = next instanceof LdcInsnNode ? ((LdcInsnNode) next).cst : null;
      if (constant instanceof String) {
        texts[i] = (String) constant;
        plumbing.add(next.getNext().getNext());
      }
    }
    return texts;
  }

  /** Cases that share their code share a goal. */
  private void select(AbstractInsnNode at, int[] keys, List<LabelNode> cases, LabelNode other) {
    Map<LabelNode, Integer> goalOfLabel = new HashMap<>();
    int[] goalOfKey = new int[keys.length + 1];
    for (int i = 0; i < goalOfKey.length; i++) {
      LabelNode label = i < keys.length ? cases.get(i) : other;
      if (!goalOfLabel.containsKey(label)) {
        goalOfLabel.put(label, goal(Goals.Kind.BRANCH, "", label));
      }
      goalOfKey[i] = goalOfLabel.get(label);
    }
    int table = goals.addSwitch(new Probes.Switch(keys, goalOfKey, holdText(at, cases)));
    code.insertBefore(at, Code.of(op(DUP), push(table), call(PROBES, "select", "(II)V")));
  }
}
