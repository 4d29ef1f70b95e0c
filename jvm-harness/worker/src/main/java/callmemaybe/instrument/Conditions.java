package callmemaybe.instrument;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Spells what the conditional jumps of a method test, as in {@code amount > balance} or {@code
 * !name.isEmpty()}. Tests are named after that: see {@code crates/junit/src/emit/conditions.rs}.
 *
 * <p>No operand has a space in it. A call shows its first argument only, and {@code ?} stands for
 * what has no name.
 */
final class Conditions implements Opcodes {
  /** In the order of the opcodes, in which a relation and its opposite are neighbours. */
  private static final String[] RELATIONS = {" == ", " != ", " < ", " >= ", " > ", " <= "};

  private static final String UNKNOWN = "?";
  private static final Pattern SHORT_CONSTANT = Pattern.compile("\"[\\w-]{1,16}\"|-?\\d{1,9}");
  private static final int MOST_INSTRUCTIONS = 24;

  private final MethodNode method;
  private final Set<LabelNode> targets = new HashSet<>();

  /** The reading goes backwards from a jump. This is the last instruction that it has taken. */
  private AbstractInsnNode cursor;

  private int taken;

  private Conditions(MethodNode method) {
    this.method = method;
  }

  /** By jump: what holds if it is taken, and what if not. The code has to be as it was compiled. */
  static Map<AbstractInsnNode, String[]> of(MethodNode method) {
    Conditions reader = new Conditions(method);
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof JumpInsnNode) {
        reader.targets.add(((JumpInsnNode) instruction).label);
      }
    }
    Map<AbstractInsnNode, String[]> conditions = new HashMap<>();
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof JumpInsnNode) {
        reader.cursor = instruction;
        reader.taken = 0;
        conditions.put(instruction, reader.sides(instruction.getOpcode()));
      }
    }
    return conditions;
  }

  private String[] sides(int opcode) {
    if (opcode == IFNULL || opcode == IFNONNULL) {
      return compared(operand(), opcode - IFNULL, "null");
    }
    if (opcode >= IF_ICMPEQ && opcode <= IF_ACMPNE) {
      return twoOperands((opcode - IF_ICMPEQ) % RELATIONS.length);
    }
    AbstractInsnNode last = opcode >= IFEQ && opcode <= IFLE ? peek() : null;
    if (last == null) {
      return null;
    }
    boolean compares =
        last.getOpcode() >= LCMP && last.getOpcode() <= DCMPG
            || last instanceof MethodInsnNode && isComparison((MethodInsnNode) last);
    if (compares) {
      take();
      return twoOperands(opcode - IFEQ);
    }
    if (!isBoolean(last)) {
      return compared(operand(), opcode - IFEQ, "0");
    }
    String truth = operand();
    return opcode == IFEQ ? new String[] {"!" + truth, truth} : new String[] {truth, "!" + truth};
  }

  private static boolean isComparison(MethodInsnNode call) {
    int arguments = Type.getArgumentTypes(call.desc).length;
    return call.getOpcode() == INVOKESTATIC
        ? call.name.equals("compare") && arguments == 2
        : call.name.equals("compareTo") && arguments == 1;
  }

  private String[] twoOperands(int relation) {
    String right = operand();
    return compared(operand(), relation, right);
  }

  private static String[] compared(String left, int relation, String right) {
    return new String[] {
      left + RELATIONS[relation] + right, left + RELATIONS[relation ^ 1] + right
    };
  }

  private boolean isBoolean(AbstractInsnNode value) {
    if (value instanceof VarInsnNode) {
      LocalVariableNode local = local((VarInsnNode) value);
      return local != null && local.desc.equals("Z");
    }
    return value.getOpcode() == INSTANCEOF
        || value instanceof FieldInsnNode && ((FieldInsnNode) value).desc.equals("Z")
        || value instanceof MethodInsnNode && ((MethodInsnNode) value).desc.endsWith(")Z");
  }

  /** The instruction before the cursor, or null where two paths meet. */
  private AbstractInsnNode peek() {
    AbstractInsnNode before = cursor == null ? null : cursor.getPrevious();
    while (before != null && before.getOpcode() < 0) {
      before = targets.contains(before) ? null : before.getPrevious();
    }
    return before;
  }

  private AbstractInsnNode take() {
    cursor = ++taken > MOST_INSTRUCTIONS ? null : peek();
    return cursor;
  }

  /** Takes the instructions that leave one value. After one that it does not know, it is lost. */
  private String operand() {
    AbstractInsnNode last = take();
    int opcode = last == null ? NOP : last.getOpcode();
    if (opcode >= ACONST_NULL && opcode <= LDC) {
      return constant(last);
    } else if (opcode >= ILOAD && opcode <= ALOAD) {
      LocalVariableNode local = local((VarInsnNode) last);
      boolean isThis = ((VarInsnNode) last).var == 0 && (method.access & ACC_STATIC) == 0;
      return isThis ? "this" : local == null ? UNKNOWN : local.name;
    } else if (opcode == GETSTATIC || opcode == GETFIELD) {
      return (opcode == GETFIELD ? operand() + "." : "") + ((FieldInsnNode) last).name;
    } else if (opcode == ARRAYLENGTH) {
      return operand() + ".length";
    } else if (opcode == CHECKCAST || opcode >= I2L && opcode <= I2S) {
      return operand();
    } else if (opcode == INSTANCEOF) {
      String type = ((TypeInsnNode) last).desc;
      int start = Math.max(type.lastIndexOf('/'), type.lastIndexOf('$')) + 1;
      return operand() + ".instanceof(" + type.substring(start) + ")";
    } else if (last instanceof MethodInsnNode && !((MethodInsnNode) last).desc.endsWith(")V")) {
      return call((MethodInsnNode) last);
    } else if (opcode >= IADD && opcode <= DREM || opcode >= IALOAD && opcode <= SALOAD) {
      operand();
      operand();
    } else {
      cursor = null;
    }
    return UNKNOWN;
  }

  private String call(MethodInsnNode call) {
    String first = "";
    for (int left = Type.getArgumentTypes(call.desc).length; left > 0; left--) {
      first = operand();
    }
    boolean isStatic = call.getOpcode() == INVOKESTATIC;
    String receiver = isStatic ? "" : operand();
    if (call.owner.startsWith("java/lang/")
        && (call.name.equals("valueOf") || call.name.endsWith("Value"))) {
      return isStatic ? first : receiver;
    }
    return (isStatic ? "" : receiver + ".") + call.name + "(" + first + ")";
  }

  private static String constant(AbstractInsnNode push) {
    int opcode = push.getOpcode();
    if (push instanceof LdcInsnNode) {
      Object value = ((LdcInsnNode) push).cst;
      String text = value instanceof String ? "\"" + value + "\"" : value.toString();
      return SHORT_CONSTANT.matcher(text).matches() ? text : UNKNOWN;
    } else if (push instanceof IntInsnNode) {
      return Integer.toString(((IntInsnNode) push).operand);
    } else if (opcode == ACONST_NULL) {
      return "null";
    }
    return Integer.toString(opcode - zeroOfKind(opcode));
  }

  /** Among the opcodes that push a small number, those of one type are neighbours. */
  private static int zeroOfKind(int opcode) {
    if (opcode >= DCONST_0) {
      return DCONST_0;
    }
    if (opcode >= FCONST_0) {
      return FCONST_0;
    }
    return opcode >= LCONST_0 ? LCONST_0 : ICONST_0;
  }

  /** Null in a class without debug information. */
  private LocalVariableNode local(VarInsnNode load) {
    if (method.localVariables == null) {
      return null;
    }
    int at = method.instructions.indexOf(load);
    for (LocalVariableNode local : method.localVariables) {
      if (local.index == load.var
          && method.instructions.indexOf(local.start) <= at
          && at < method.instructions.indexOf(local.end)) {
        return local;
      }
    }
    return null;
  }
}
