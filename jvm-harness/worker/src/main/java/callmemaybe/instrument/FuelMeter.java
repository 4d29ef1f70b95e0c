package callmemaybe.instrument;

import static callmemaybe.instrument.Code.FUEL;
import static callmemaybe.instrument.Code.call;
import static callmemaybe.instrument.Code.op;

import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;

/** Makes a method pay fuel for being called, for each round of a loop, and for each array. */
final class FuelMeter implements Opcodes {
  private FuelMeter() {}

  static void insert(MethodNode method) {
    InsnList code = method.instructions;
    Set<LabelNode> passed = new HashSet<>();
    for (AbstractInsnNode instruction : code.toArray()) {
      int opcode = instruction.getOpcode();
      if (instruction instanceof LabelNode) {
        passed.add((LabelNode) instruction);
      } else if (instruction instanceof JumpInsnNode) {
        if (passed.contains(((JumpInsnNode) instruction).label)) {
          code.insertBefore(instruction, call(FUEL, "burn", "()V"));
        }
      } else if (opcode == NEWARRAY || opcode == ANEWARRAY) {
        code.insertBefore(instruction, Code.of(op(DUP), call(FUEL, "allocate", "(I)V")));
      } else if (opcode == MULTIANEWARRAY && ((MultiANewArrayInsnNode) instruction).dims > 1) {
        code.insertBefore(instruction, Code.of(op(DUP2), call(FUEL, "allocate", "(II)V")));
      }
    }
    code.insert(call(FUEL, "burn", "()V"));
  }
}
