package callmemaybe.instrument;

import static callmemaybe.instrument.Code.call;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Rewrites one class of the subject's library: fuel and hooks always, probes and mutants on
 * request.
 */
public final class Instrumenter implements Opcodes {
  /** The most that injected code puts on the operand stack. */
  private static final int EXTRA_STACK = 5;

  private static final int VERSION_OFFSET = 7;
  private static final byte NEWEST_KNOWN_VERSION = (byte) V25;

  private Instrumenter() {}

  /** Adds the class's goals to {@code goals}, unless that is null. */
  public static byte[] instrument(byte[] original, Goals goals) {
    Set<String> tooLarge = new HashSet<>();
    int goalsBefore = goals == null ? 0 : goals.size();
    while (true) {
      try {
        return rewrite(original, goals, tooLarge);
      } catch (MethodTooLargeException overflow) {
        if (!tooLarge.add(overflow.getMethodName() + overflow.getDescriptor())) {
          return original;
        }
      } catch (IllegalArgumentException | IndexOutOfBoundsException odd) {
        // The JVM either takes the class as it is, or says what is wrong with it.
        return original;
      }
      if (goals != null) {
        goals.truncate(goalsBefore);
      }
    }
  }

  private static byte[] rewrite(byte[] original, Goals goals, Set<String> tooLarge) {
    ClassNode type = new ClassNode();
    reader(original).accept(type, 0);
    for (MethodNode method : List.copyOf(type.methods)) {
      if (method.instructions.size() == 0 || tooLarge.contains(method.name + method.desc)) {
        continue;
      }
      if (method.name.equals("finalize") && method.desc.equals("()V")) {
        empty(method);
        continue;
      }
      boolean isInitialiser = method.name.equals("<clinit>");
      AbstractInsnNode[] written = method.instructions.toArray();
      boolean isProbed = goals != null && !isInitialiser && (method.access & ACC_BRIDGE) == 0;
      BranchProbes probes = isProbed ? new BranchProbes(type.name, method, goals) : null;
      StaticWrites.guard(type, method);
      CallSites.redirect(method);
      if (isProbed) {
        probes.insert();
        if (goals.hasMutants) {
          new MutantSwitches(type, method, goals).insert(written);
        }
      }
      FuelMeter.insert(method);
      if (isInitialiser) {
        bracket(type, method);
      }
      method.maxStack += EXTRA_STACK;
    }
    ClassWriter writer = new ClassWriter(0);
    type.accept(writer);
    return withVersionOf(original, writer.toByteArray());
  }

  /** A finalizer would run the subject's code on another thread, at any moment. */
  private static void empty(MethodNode method) {
    method.instructions = Code.of(Code.op(RETURN));
    method.tryCatchBlocks.clear();
    method.localVariables = null;
  }

  /** Tells the guard when a static initialiser starts and ends, normally or not. */
  private static void bracket(ClassNode type, MethodNode method) {
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      if (instruction.getOpcode() == RETURN) {
        method.instructions.insertBefore(
            instruction,
            Code.of(
                new LdcInsnNode(type.name.replace('/', '.')),
                call(Code.GUARD, "leaveInitialiser", "(Ljava/lang/String;)V")));
      }
    }
    LabelNode start = new LabelNode();
    LabelNode handler = new LabelNode();
    method.instructions.insert(Code.of(call(Code.GUARD, "enterInitialiser", "()V"), start));
    method.instructions.add(handler);
    if (Code.hasFrames(type)) {
      method.instructions.add(
          new FrameNode(F_FULL, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"}));
    }
    method.instructions.add(
        Code.of(call(Code.GUARD, "abandonInitialiser", "()V"), Code.op(ATHROW)));
    method.tryCatchBlocks.add(new TryCatchBlockNode(start, handler, handler, null));
  }

  /** ASM refuses versions that it does not know, though new ones seldom change the format. */
  static ClassReader reader(byte[] bytes) {
    if (bytes[VERSION_OFFSET] <= NEWEST_KNOWN_VERSION) {
      return new ClassReader(bytes);
    }
    byte[] older = bytes.clone();
    older[VERSION_OFFSET] = NEWEST_KNOWN_VERSION;
    return new ClassReader(older);
  }

  static byte[] withVersionOf(byte[] original, byte[] rewritten) {
    rewritten[VERSION_OFFSET] = original[VERSION_OFFSET];
    return rewritten;
  }
}
