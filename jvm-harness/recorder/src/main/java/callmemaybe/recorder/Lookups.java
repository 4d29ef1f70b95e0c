package callmemaybe.recorder;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Has each method that looks up a variable or a property tell {@link Surroundings} of its result.
 */
final class Lookups implements ClassFileTransformer, Opcodes {
  /** Unix has the last, and on Windows the one before it is the map. */
  private static final List<String> CLASSES =
      Arrays.asList(
          "java.util.Properties",
          "java.lang.System",
          "java.lang.ProcessEnvironment",
          "java.lang.ProcessEnvironment$StringEnvironment");

  private static final List<String> METHODS = Arrays.asList("getenv", "get", "getProperty");

  private int hooked;

  /** Returns whether it has worked. A JDK may be too new for ASM. */
  boolean hook(Instrumentation instrumentation) {
    List<Class<?>> types = new ArrayList<>();
    for (String name : CLASSES) {
      try {
        types.add(Class.forName(name));
      } catch (ClassNotFoundException otherSystem) {
        // The others do its work.
      }
    }
    instrumentation.addTransformer(this, true);
    try {
      instrumentation.retransformClasses(types.toArray(new Class<?>[0]));
    } catch (UnmodifiableClassException | RuntimeException | LinkageError refused) {
      return false;
    }
    return hooked == types.size();
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String path, Class<?> known, ProtectionDomain domain, byte[] bytes) {
    // A class that loads in the midst of a retransformation comes with the other one as `known`.
    if (path == null || !CLASSES.contains(path.replace('/', '.'))) {
      return null;
    }
    ClassNode type = new ClassNode();
    new ClassReader(bytes).accept(type, 0);
    for (MethodNode method : type.methods) {
      // System.getProperty asks Properties, which can tell whose properties they are.
      boolean isPassedOn = path.equals("java/lang/System") && !method.name.equals("getenv");
      // A default that the program names is its own. Such a method asks one of these first.
      boolean takesKeyAlone = Type.getArgumentCount(method.desc) == 1;
      if (METHODS.contains(method.name) && takesKeyAlone && !isPassedOn) {
        hookReturns(method);
      }
    }
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    type.accept(writer);
    byte[] changed = writer.toByteArray();
    hooked++;
    return changed;
  }

  private static void hookReturns(MethodNode method) {
    boolean isStatic = (method.access & ACC_STATIC) != 0;
    String owner = Type.getInternalName(Surroundings.class);
    String descriptor = "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)V";
    for (AbstractInsnNode node : method.instructions.toArray()) {
      if (node.getOpcode() == ARETURN) {
        InsnList hook = new InsnList();
        hook.add(new InsnNode(DUP));
        hook.add(isStatic ? new InsnNode(ACONST_NULL) : new VarInsnNode(ALOAD, 0));
        hook.add(new VarInsnNode(ALOAD, isStatic ? 0 : 1));
        hook.add(new MethodInsnNode(INVOKESTATIC, owner, "found", descriptor, false));
        method.instructions.insertBefore(node, hook);
      }
    }
  }
}
