package callmemaybe.instrument;

import static callmemaybe.instrument.Code.GUARD;
import static callmemaybe.instrument.Code.MACHINE;
import static callmemaybe.instrument.Code.PROBES;
import static callmemaybe.instrument.Code.SOURCES;
import static callmemaybe.instrument.Code.call;
import static callmemaybe.instrument.Code.op;
import static callmemaybe.instrument.Code.push;

import callmemaybe.runtime.Hazard;
import callmemaybe.runtime.Sources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Rewrites the subject's calls of JDK methods that are native, or that the JDK needs unhooked. */
final class CallSites implements Opcodes {
  private static final String HASH = "(Ljava/lang/Object;)I";

  /** Static methods that have a stand-in with the same name and descriptor, and its class. */
  private static final Map<String, String> STAND_INS = new HashMap<>();

  static {
    for (String method :
        new String[] {
          "currentTimeMillis()J",
          "nanoTime()J",
          "identityHashCode" + HASH,
          "getenv(Ljava/lang/String;)Ljava/lang/String;",
          "getProperty(Ljava/lang/String;)Ljava/lang/String;",
          "getProperty(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;",
          "getProperties()Ljava/util/Properties;"
        }) {
      STAND_INS.put("java/lang/System." + method, SOURCES);
    }
    STAND_INS.put("java/lang/Thread.sleep(J)V", GUARD);
  }

  /** Methods whose answer depends on the machine or the process. */
  private static final Set<String> ENVIRONMENT =
      Set.of(
          "java/lang/System.getenv",
          "java/lang/System.console",
          "java/lang/Runtime.freeMemory",
          "java/lang/Runtime.totalMemory",
          "java/lang/Runtime.maxMemory",
          "java/lang/Runtime.version",
          "java/lang/Integer.getInteger",
          "java/lang/Long.getLong",
          "java/lang/Boolean.getBoolean",
          "java/lang/ClassLoader.getSystemResource",
          "java/lang/ClassLoader.getSystemResources",
          "java/lang/ClassLoader.getSystemResourceAsStream",
          "java/lang/Thread.getName",
          "java/lang/Thread.getId",
          "java/lang/Thread.threadId",
          "java/lang/Thread.activeCount",
          "java/lang/Thread.getAllStackTraces",
          "java/lang/Thread.getStackTrace",
          "java/lang/Thread.getThreadGroup",
          "java/lang/Throwable.getStackTrace",
          "java/lang/Throwable.printStackTrace",
          "java/nio/file/Path.toAbsolutePath",
          "java/nio/file/Path.toRealPath",
          "java/nio/file/Path.toUri",
          "java/nio/charset/Charset.availableCharsets",
          "java/nio/ByteOrder.nativeOrder");

  /** All methods of the types whose names start like this do. */
  private static final List<String> ABOUT_ENVIRONMENT =
      List.of(
          "java/lang/management/",
          "com/sun/management/",
          "com/sun/security/auth/module/",
          "java/lang/ProcessHandle",
          "java/net/NetworkInterface",
          "java/nio/file/FileStore");

  private CallSites() {}

  static void redirect(MethodNode method) {
    InsnList code = method.instructions;
    for (AbstractInsnNode instruction : code.toArray()) {
      if (instruction instanceof MethodInsnNode) {
        redirect(code, (MethodInsnNode) instruction);
      } else if (instruction instanceof InvokeDynamicInsnNode) {
        redirectMethodReferences(((InvokeDynamicInsnNode) instruction).bsmArgs);
      } else if (instruction.getOpcode() == ATHROW && throwsWhatItMade(instruction)) {
        code.insertBefore(
            instruction, Code.of(op(DUP), call(PROBES, "throwing", "(Ljava/lang/Throwable;)V")));
      }
    }
  }

  private static void redirect(InsnList code, MethodInsnNode site) {
    if (site.name.equals("hashCode") && site.desc.equals("()I")) {
      if (site.getOpcode() == INVOKEVIRTUAL || site.getOpcode() == INVOKEINTERFACE) {
        code.set(site, call(SOURCES, "hashOf", HASH));
      } else if (site.owner.equals("java/lang/Object")) {
        code.set(site, call(SOURCES, "identityHashCode", HASH));
      }
      return;
    }
    if (site.name.equals("wait") && site.desc.matches("\\((JI?)?\\)V")) {
      code.insertBefore(site, refuse(Hazard.WAIT, "Object.wait"));
      return;
    }
    if (!site.owner.startsWith("java/") && !site.owner.startsWith("com/sun/")) {
      return;
    }
    String method = site.owner + "." + site.name;
    if (STAND_INS.containsKey(method + site.desc)) {
      site.owner = STAND_INS.get(method + site.desc);
    } else if (method.equals("java/util/Objects.hashCode")) {
      code.set(site, call(SOURCES, "hashOfNullable", HASH));
    } else if (method.equals("java/lang/Runtime.availableProcessors")) {
      code.set(site, call(SOURCES, site.name, "(Ljava/lang/Runtime;)I"));
    } else if (ENVIRONMENT.contains(method) || isAboutEnvironment(site.owner)) {
      code.insertBefore(site, Code.of(push(Sources.ENVIRONMENT), call(SOURCES, "taint", "(I)V")));
      code.insert(site, filterFact(Type.getReturnType(site.desc)));
    }
  }

  private static boolean isAboutEnvironment(String owner) {
    for (String start : ABOUT_ENVIRONMENT) {
      if (owner.startsWith(start)) {
        return true;
      }
    }
    return false;
  }

  private static InsnList filterFact(Type type) {
    switch (type.getSort()) {
      case Type.INT:
      case Type.LONG:
        return Code.of(call(MACHINE, "fact", Type.getMethodDescriptor(type, type)));
      case Type.OBJECT:
      case Type.ARRAY:
        return Code.of(
            call(MACHINE, "fact", "(Ljava/lang/Object;)Ljava/lang/Object;"),
            new TypeInsnNode(CHECKCAST, type.getInternalName()));
      default:
        return Code.of();
    }
  }

  private static void redirectMethodReferences(Object[] arguments) {
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] instanceof Handle) {
        Handle target = (Handle) arguments[i];
        String owner = STAND_INS.get(target.getOwner() + "." + target.getName() + target.getDesc());
        if (owner != null) {
          arguments[i] =
              new Handle(H_INVOKESTATIC, owner, target.getName(), target.getDesc(), false);
        }
      }
    }
  }

  /** A rethrow in a {@code catch} or {@code finally} loads a variable instead. */
  private static boolean throwsWhatItMade(AbstractInsnNode athrow) {
    AbstractInsnNode before = athrow.getPrevious();
    while (before != null && (before.getOpcode() < 0 || before.getOpcode() == CHECKCAST)) {
      before = before.getPrevious();
    }
    return before instanceof MethodInsnNode;
  }

  static InsnList refuse(Hazard hazard, String what) {
    return Code.of(
        push(hazard.ordinal()),
        new LdcInsnNode(what),
        call(GUARD, "refuse", "(ILjava/lang/String;)V"));
  }
}
