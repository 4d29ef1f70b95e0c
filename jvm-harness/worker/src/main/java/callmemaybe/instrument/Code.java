package callmemaybe.instrument;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LabelNode;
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

  /** The instruction before this one, or null if a jump could arrive between the two. */
  static AbstractInsnNode straightBefore(AbstractInsnNode instruction) {
    AbstractInsnNode before = instruction.getPrevious();
    return before instanceof LabelNode || before == null || before.getOpcode() < 0 ? null : before;
  }
}
