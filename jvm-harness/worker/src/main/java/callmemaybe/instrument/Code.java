package callmemaybe.instrument;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Short forms for the bytecode that is injected. None of it branches, so frames stay valid. */
final class Code implements Opcodes {
  static final String FUEL = "callmemaybe/runtime/Fuel";
  static final String GUARD = "callmemaybe/runtime/Guard";
  static final String GLOBALS = "callmemaybe/runtime/Globals";
  static final String PATHS = "callmemaybe/runtime/Paths";
  static final String THREADS = "callmemaybe/runtime/Threads";
  static final String TIMERS = "callmemaybe/runtime/Timers";
  static final String MACHINE = "callmemaybe/runtime/Machine";
  static final String PROBES = "callmemaybe/runtime/Probes";
  static final String SOURCES = "callmemaybe/runtime/Sources";

  private Code() {}

  static InsnList of(AbstractInsnNode... instructions) {
    InsnList list = new InsnList();
    for (AbstractInsnNode instruction : instructions) {
      list.add(instruction);
    }
    return list;
  }

  static AbstractInsnNode op(int opcode) {
    return new InsnNode(opcode);
  }

  static AbstractInsnNode push(int value) {
    return value == (short) value ? new IntInsnNode(SIPUSH, value) : new LdcInsnNode(value);
  }

  static AbstractInsnNode call(String owner, String name, String descriptor) {
    return new MethodInsnNode(INVOKESTATIC, owner, name, descriptor, false);
  }

  /** What stands for a call of {@code Object.wait} takes the monitor first. */
  static String descriptorOfWaitOn(String descriptorOfWait) {
    return descriptorOfWait.replace("(", "(Ljava/lang/Object;");
  }

  /** Whether the verifier wants a frame at each target of a jump. */
  static boolean hasFrames(ClassNode type) {
    return (type.version & 0xFFFF) >= V1_6;
  }

  /** Whether the operands of the call, with its receiver, are two objects and nothing else. */
  static boolean takesTwoObjects(MethodInsnNode site) {
    Type[] parameters = Type.getArgumentTypes(site.desc);
    return parameters.length == (site.getOpcode() == INVOKESTATIC ? 2 : 1)
        && parameters[0].getSort() == Type.OBJECT
        && parameters[parameters.length - 1].getSort() == Type.OBJECT;
  }

  /** The instruction before this one, or null if a jump could arrive between the two. */
  static AbstractInsnNode straightBefore(AbstractInsnNode instruction) {
    AbstractInsnNode before = instruction.getPrevious();
    return before == null || before.getOpcode() < 0 ? null : before;
  }
}
