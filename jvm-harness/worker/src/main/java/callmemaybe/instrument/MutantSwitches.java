package callmemaybe.instrument;

import static callmemaybe.instrument.Code.call;
import static callmemaybe.instrument.Code.op;
import static callmemaybe.instrument.Code.push;

import callmemaybe.runtime.Frames;
import callmemaybe.runtime.Mutants;
import callmemaybe.runtime.Probes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Builds all mutants of a method into it, each behind a switch. The kinds are PIT's defaults. */
final class MutantSwitches implements Opcodes {
  private static final String MUTANTS = "callmemaybe/runtime/Mutants";
  private static final String OBJECT = "Ljava/lang/Object;";

  /** In the order of their opcodes. */
  private static final String NUMBERS = "IJFD";

  private final ClassNode type;
  private final MethodNode method;
  private final InsnList code;
  private final Goals goals;
  private int line;

  MutantSwitches(ClassNode type, MethodNode method, Goals goals) {
    this.type = type;
    this.method = method;
    this.code = method.instructions;
    this.goals = goals;
  }

  /** Takes the instructions as the compiler wrote them. Those that other passes added are left. */
  void insert(AbstractInsnNode[] written) {
    boolean isEnumPlumbing =
        (type.access & ACC_ENUM) != 0
            && (method.name.equals("values") || method.name.equals("valueOf"));
    if (isEnumPlumbing
        || ((method.access & ACC_SYNTHETIC) != 0 && !method.name.startsWith("lambda$"))) {
      return;
    }
    Set<AbstractInsnNode> present = new HashSet<>(Arrays.asList(code.toArray()));
    for (AbstractInsnNode instruction : written) {
      if (instruction instanceof LineNumberNode) {
        line = ((LineNumberNode) instruction).line;
      } else if (present.contains(instruction)) {
        mutate(instruction, instruction.getOpcode());
      }
    }
  }

  private void mutate(AbstractInsnNode instruction, int opcode) {
    if (opcode >= IFEQ && opcode <= IFLE) {
      condition(instruction, Code.of(op(ICONST_0)), "II", opcode - IFEQ);
    } else if (opcode >= IF_ICMPEQ && opcode <= IF_ICMPLE) {
      condition(instruction, Code.of(), "II", opcode - IF_ICMPEQ);
    } else if (opcode == IF_ACMPEQ || opcode == IF_ACMPNE) {
      condition(instruction, Code.of(), OBJECT + OBJECT, opcode - IF_ACMPEQ);
    } else if (opcode == IFNULL || opcode == IFNONNULL) {
      condition(instruction, Code.of(op(ACONST_NULL)), OBJECT + OBJECT, opcode - IFNULL);
    } else if (opcode >= IADD && opcode <= DREM) {
      arithmetic(instruction, NUMBERS.charAt((opcode - IADD) % 4), (opcode - IADD) / 4);
    } else if (opcode >= ISHL && opcode <= LXOR) {
      if (opcode == LSHL || opcode == LSHR || opcode == LUSHR) {
        code.insertBefore(instruction, op(I2L));
      }
      arithmetic(instruction, NUMBERS.charAt((opcode - ISHL) % 2), 5 + (opcode - ISHL) / 2);
    } else if (opcode >= INEG && opcode <= DNEG) {
      negation(instruction, NUMBERS.charAt(opcode - INEG));
    } else if (opcode == IINC) {
      increment((IincInsnNode) instruction);
    } else if (opcode >= IRETURN && opcode <= ARETURN) {
      result(instruction, opcode);
    } else if (instruction instanceof MethodInsnNode) {
      voidCall((MethodInsnNode) instruction);
    }
  }

  private AbstractInsnNode mutant(String change) {
    String name = type.name.replace('/', '.');
    String member = method.name + method.desc;
    return push(goals.add(new Goals.Goal(Goals.Kind.MUTANT, name, member, line, change, Set.of())));
  }

  private static AbstractInsnNode either(char number) {
    return call(MUTANTS, "either", "(" + number + number + "I)" + number);
  }

  /** operands -> operands, relation, goal -> whether to jump */
  private void condition(AbstractInsnNode jump, InsnList before, String operands, int relation) {
    before.add(Code.of(push(relation), mutant("a negated condition")));
    if (relation >= Probes.LT) {
      mutant("a comparison that is off by one");
    }
    before.add(call(MUTANTS, "test", "(" + operands + "II)Z"));
    code.insertBefore(jump, before);
    ((JumpInsnNode) jump).setOpcode(IFNE);
  }

  private void arithmetic(AbstractInsnNode instruction, char number, int operator) {
    String change =
        spelled(Mutants.MUTATED, operator)
            + " in the place of "
            + spelled(Mutants.OPERATORS, operator);
    code.insertBefore(instruction, Code.of(push(operator), mutant(change)));
    code.set(instruction, call(MUTANTS, "math", "(" + number + number + "II)" + number));
  }

  private static String spelled(String operators, int position) {
    return operators
        .substring(position, position + 1)
        .replace("<", "<<")
        .replace(">", ">>")
        .replace("u", ">>>");
  }

  /** value -> value, value -> value, negated -> negated, value -> one of them */
  private void negation(AbstractInsnNode negate, char number) {
    boolean isWide = number == 'J' || number == 'D';
    code.insertBefore(negate, op(isWide ? DUP2 : DUP));
    InsnList after = isWide ? Code.of(op(DUP2_X2), op(POP2)) : Code.of(op(SWAP));
    after.add(Code.of(mutant("a missing minus sign"), either(number)));
    code.insert(negate, after);
  }

  private void increment(IincInsnNode step) {
    code.insertBefore(
        step, Code.of(new VarInsnNode(ILOAD, step.var), push(step.incr), push(-step.incr)));
    code.insertBefore(
        step, Code.of(mutant("a step in the wrong direction"), either('I'), op(IADD)));
    code.set(step, new VarInsnNode(ISTORE, step.var));
  }

  private void result(AbstractInsnNode exit, int opcode) {
    Type result = Type.getReturnType(method.desc);
    if (result.getSort() == Type.BOOLEAN) {
      code.insertBefore(
          exit, Code.of(op(ICONST_1), mutant("a result that is always true"), either('I')));
      code.insertBefore(
          exit, Code.of(op(ICONST_0), mutant("a result that is always false"), either('I')));
    } else if (opcode != ARETURN) {
      int[] zeros = {ICONST_0, LCONST_0, FCONST_0, DCONST_0};
      char number = NUMBERS.charAt(opcode - IRETURN);
      code.insertBefore(
          exit,
          Code.of(
              op(zeros[opcode - IRETURN]), mutant("a result that is always 0"), either(number)));
    } else if (result.getInternalName().equals("java/lang/Boolean")) {
      objectResult(exit, result, "true", "true");
      objectResult(exit, result, "false", "false");
    } else {
      Object blank = Mutants.blank(result.getInternalName());
      objectResult(exit, result, blank == null ? "" : result.getInternalName(), describe(blank));
    }
  }

  private static String describe(Object blank) {
    if (blank == null) {
      return "null";
    }
    return blank instanceof Number || blank instanceof Character ? "0" : "empty";
  }

  private void objectResult(AbstractInsnNode exit, Type result, String blank, String what) {
    code.insertBefore(
        exit,
        Code.of(
            new LdcInsnNode(blank),
            mutant("a result that is always " + what),
            call(MUTANTS, "returned", "(" + OBJECT + "Ljava/lang/String;I)" + OBJECT),
            new TypeInsnNode(CHECKCAST, result.getInternalName())));
  }

  /**
   * To skip a call takes a jump, and so a new frame. That is simple only in a method of its own.
   */
  private void voidCall(MethodInsnNode site) {
    if (!site.desc.endsWith(")V")
        || site.name.equals("<init>")
        || site.owner.startsWith("callmemaybe/")
        || CallSites.isLogging(site)) {
      return;
    }
    List<Type> inputs = new ArrayList<>(Arrays.asList(Type.getArgumentTypes(site.desc)));
    if (site.getOpcode() != INVOKESTATIC) {
      inputs.add(0, Type.getObjectType(site.getOpcode() == INVOKESPECIAL ? type.name : site.owner));
    }
    String name = Frames.SWITCH + goals.size();
    String descriptor = Type.getMethodDescriptor(Type.VOID_TYPE, inputs.toArray(new Type[0]));
    MethodNode wrapper =
        new MethodNode(ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC, name, descriptor, null, null);
    Label end = new Label();
    wrapper.instructions.add(
        Code.of(mutant("a missing call of " + site.name + "()"), call(MUTANTS, "skips", "(I)Z")));
    wrapper.visitJumpInsn(IFNE, end);
    int slots = 0;
    for (Type input : inputs) {
      wrapper.visitVarInsn(input.getOpcode(ILOAD), slots);
      slots += input.getSize();
    }
    wrapper.visitMethodInsn(site.getOpcode(), site.owner, site.name, site.desc, site.itf);
    wrapper.visitLabel(end);
    if (Code.hasFrames(type)) {
      wrapper.visitFrame(F_SAME, 0, null, 0, null);
    }
    wrapper.visitInsn(RETURN);
    wrapper.visitMaxs(slots + 1, slots);
    type.methods.add(wrapper);
    boolean isInterface = (type.access & ACC_INTERFACE) != 0;
    code.set(site, new MethodInsnNode(INVOKESTATIC, type.name, name, descriptor, isInterface));
  }
}
