package callmemaybe.instrument;

import static callmemaybe.instrument.Code.MACHINE;
import static callmemaybe.instrument.Code.PROBES;
import static callmemaybe.instrument.Code.SOURCES;
import static callmemaybe.instrument.Code.call;
import static callmemaybe.instrument.Code.op;
import static callmemaybe.instrument.Code.push;

import callmemaybe.runtime.Logging;
import callmemaybe.runtime.Sources;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Rewrites the subject's calls of JDK methods that are native, or that the JDK needs unhooked. */
final class CallSites implements Opcodes {
  private static final String LOGGING = "callmemaybe/runtime/Logging";
  private static final String HASHES = "callmemaybe/runtime/IdentityHashes";
  private static final String ENVIRONMENT = "callmemaybe/runtime/Environment";
  private static final String HASH = "(Ljava/lang/Object;)I";

  /** Static methods that have a stand-in with the same name and descriptor, and its class. */
  private static final Map<String, String> STAND_INS = new HashMap<>();

  static {
    STAND_INS.put("java/lang/System.currentTimeMillis()J", SOURCES);
    STAND_INS.put("java/lang/System.nanoTime()J", SOURCES);
    STAND_INS.put("java/lang/System.identityHashCode" + HASH, HASHES);
    for (String method :
        new String[] {
          "getenv(Ljava/lang/String;)Ljava/lang/String;",
          "getProperty(Ljava/lang/String;)Ljava/lang/String;",
          "getProperty(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;",
          "getProperties()Ljava/util/Properties;"
        }) {
      STAND_INS.put("java/lang/System." + method, ENVIRONMENT);
    }
    String key = "(Ljava/lang/String;";
    STAND_INS.put("java/lang/Boolean.getBoolean" + key + ")Z", ENVIRONMENT);
    for (String fallback : new String[] {"", "I", "Ljava/lang/Integer;"}) {
      STAND_INS.put(
          "java/lang/Integer.getInteger" + key + fallback + ")Ljava/lang/Integer;", ENVIRONMENT);
    }
    for (String fallback : new String[] {"", "J", "Ljava/lang/Long;"}) {
      STAND_INS.put("java/lang/Long.getLong" + key + fallback + ")Ljava/lang/Long;", ENVIRONMENT);
    }
    STAND_INS.put("java/lang/Thread.sleep(J)V", Code.TIMERS);
  }

  /** Methods whose answer depends on the machine or the process. */
  private static final Set<String> MACHINE_FACTS =
      Set.of(
          "java/lang/System.getenv",
          "java/lang/System.console",
          "java/lang/Runtime.freeMemory",
          "java/lang/Runtime.totalMemory",
          "java/lang/Runtime.maxMemory",
          "java/lang/Runtime.version",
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
          "java/nio/file/Files.getLastModifiedTime",
          "java/nio/file/Files.getOwner",
          "java/nio/file/Files.getPosixFilePermissions",
          "java/nio/file/Files.getAttribute",
          "java/nio/file/Files.probeContentType",
          "java/nio/file/attribute/BasicFileAttributes.lastModifiedTime",
          "java/nio/file/attribute/BasicFileAttributes.lastAccessTime",
          "java/nio/file/attribute/BasicFileAttributes.creationTime",
          "java/nio/charset/Charset.availableCharsets",
          "java/nio/ByteOrder.nativeOrder");

  /** Their answers depend on the machine, unless the path is in the test's own folder. */
  private static final Set<String> PLACES =
      Set.of(
          "java/nio/file/Path.toAbsolutePath",
          "java/nio/file/Path.toRealPath",
          "java/nio/file/Path.toUri");

  /** All methods of the types whose names start like this do. */
  private static final List<String> ABOUT_ENVIRONMENT =
      List.of(
          "java/lang/management/",
          "com/sun/management/",
          "com/sun/security/auth/module/",
          "java/lang/ProcessHandle",
          "java/net/NetworkInterface",
          "java/nio/file/FileStore");

  /** The calls that may start or wake another thread. */
  private static final Pattern HAND_OVER =
      Pattern.compile(
          "java/(lang/Thread|util/Timer|util/concurrent/(?!atomic|Concurrent|TimeUnit).*)\\..*"
              + "|.*\\.(execute|submit|notify|notifyAll)");

  private CallSites() {}

  static void redirect(MethodNode method) {
    InsnList code = method.instructions;
    for (AbstractInsnNode instruction : code.toArray()) {
      if (instruction instanceof MethodInsnNode) {
        MethodInsnNode site = (MethodInsnNode) instruction;
        code.insertBefore(site, WishSites.before(site));
        if (HAND_OVER.matcher(site.owner + "." + site.name).matches()) {
          code.insert(site, call(Code.THREADS, "handedOver", "()V"));
        }
        redirect(code, site);
      } else if (instruction instanceof InvokeDynamicInsnNode) {
        redirectMethodReferences(((InvokeDynamicInsnNode) instruction).bsmArgs);
      } else if (instruction.getOpcode() == ATHROW && throwsWhatItMade(instruction)) {
        code.insertBefore(
            instruction, Code.of(op(DUP), call(PROBES, "throwing", "(Ljava/lang/Throwable;)V")));
      }
    }
    announceCatches(method);
  }

  /**
   * A handler without a type throws again. That of a synchronized block also covers itself, so a
   * call in it that overflows the stack would loop.
   */
  private static void announceCatches(MethodNode method) {
    Set<LabelNode> handlers = new HashSet<>();
    for (TryCatchBlockNode block : method.tryCatchBlocks) {
      AbstractInsnNode start = block.handler;
      while (start.getOpcode() < 0) {
        start = start.getNext();
      }
      // Frames name a new object by the place of its NEW, so nothing may go before that.
      if (block.type != null && start.getOpcode() != NEW && handlers.add(block.handler)) {
        method.instructions.insertBefore(start, call(LOGGING, "caught", "()V"));
      }
    }
  }

  private static void redirect(InsnList code, MethodInsnNode site) {
    if (site.name.equals("hashCode") && site.desc.equals("()I")) {
      if (site.getOpcode() == INVOKEVIRTUAL || site.getOpcode() == INVOKEINTERFACE) {
        code.set(site, call(HASHES, "hashOf", HASH));
      } else if (site.owner.equals("java/lang/Object")) {
        code.set(site, call(HASHES, "identityHashCode", HASH));
      }
      return;
    }
    if (site.name.equals("wait") && site.desc.matches("\\((JI?)?\\)V")) {
      code.set(site, call(Code.TIMERS, "waitOn", Code.descriptorOfWaitOn(site.desc)));
      return;
    }
    if (isLogging(site)) {
      code.insertBefore(site, call(LOGGING, "enter", "()V"));
      code.insert(site, call(LOGGING, "leave", "()V"));
      return;
    }
    if (!site.owner.startsWith("java/") && !site.owner.startsWith("com/sun/")) {
      return;
    }
    String method = site.owner + "." + site.name;
    if (STAND_INS.containsKey(method + site.desc)) {
      site.owner = STAND_INS.get(method + site.desc);
    } else if (method.equals("java/util/Objects.hashCode")) {
      code.set(site, call(HASHES, "hashOfNullable", HASH));
    } else if (method.equals("java/lang/Runtime.availableProcessors")) {
      code.set(site, call(ENVIRONMENT, site.name, "(Ljava/lang/Runtime;)I"));
    } else if (method.equals("java/util/concurrent/TimeUnit.sleep")) {
      code.set(site, call(Code.TIMERS, "sleep", "(Ljava/util/concurrent/TimeUnit;J)V"));
    } else if (PLACES.contains(method)) {
      code.insert(site, filter("place", Type.getReturnType(site.desc)));
    } else if (MACHINE_FACTS.contains(method) || isAboutEnvironment(site.owner)) {
      code.insertBefore(site, Code.of(push(Sources.ENVIRONMENT), call(SOURCES, "taint", "(I)V")));
      code.insert(site, filterFact(Type.getReturnType(site.desc)));
    }
  }

  private static InsnList filter(String name, Type type) {
    return Code.of(
        call(MACHINE, name, "(Ljava/lang/Object;)Ljava/lang/Object;"),
        new TypeInsnNode(CHECKCAST, type.getInternalName()));
  }

  /** A handler or an appender that the subject makes itself is its own doing. */
  static boolean isLogging(MethodInsnNode site) {
    boolean printsTrace = site.name.equals("printStackTrace") && site.desc.equals("()V");
    boolean getsLogger = site.owner.equals("java/lang/System") && site.name.equals("getLogger");
    return printsTrace
        || getsLogger
        || (Logging.isFramework(site.owner.replace('/', '.')) && !site.name.equals("<init>"));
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
        return filter("fact", type);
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
}
