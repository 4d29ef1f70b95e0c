package callmemaybe.instrument;

import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Refuses the writes to static fields that change a setting, unless the test will put it back for
 * the project's other tests. Counters, caches and lazy initialisation read the field first, or
 * stand in a private helper or a constructor, and are let through.
 */
final class StaticWrites implements Opcodes {
  private StaticWrites() {}

  static void guard(ClassNode type, MethodNode method) {
    if (method.name.startsWith("<") || (method.access & (ACC_PRIVATE | ACC_SYNTHETIC)) != 0) {
      return;
    }
    Set<String> read = new HashSet<>();
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      if (instruction.getOpcode() == GETSTATIC || instruction.getOpcode() == PUTSTATIC) {
        FieldInsnNode field = (FieldInsnNode) instruction;
        String name = field.owner.replace('/', '.') + "." + field.name;
        if (field.getOpcode() == GETSTATIC) {
          read.add(name);
        } else if (read.contains(name) ? storesSetting(method, field) : !isFill(type, read)) {
          method.instructions.insertBefore(
              field,
              Code.of(
                  new LdcInsnNode(name),
                  Code.call(Code.GLOBALS, "changeField", "(Ljava/lang/String;)V")));
        }
      }
    }
  }

  /** A cache of several fields tests one of them, and then fills them all. */
  private static boolean isFill(ClassNode type, Set<String> read) {
    String prefix = type.name.replace('/', '.') + ".";
    return type.fields.stream()
        .anyMatch(field -> (field.access & ACC_FINAL) == 0 && read.contains(prefix + field.name));
  }

  /** Whether the new value is one of the method's own parameters, or flips a switch. */
  private static boolean storesSetting(MethodNode method, FieldInsnNode field) {
    AbstractInsnNode before = Code.straightBefore(field);
    if (before == null) {
      return field.desc.equals("Z");
    }
    int parameterSlots = Type.getArgumentsAndReturnSizes(method.desc) >> 2;
    parameterSlots -= (method.access & ACC_STATIC) == 0 ? 0 : 1;
    return before instanceof VarInsnNode && ((VarInsnNode) before).var < parameterSlots;
  }
}
