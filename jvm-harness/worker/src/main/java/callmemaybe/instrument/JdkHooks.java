package callmemaybe.instrument;

import callmemaybe.runtime.Hazard;
import callmemaybe.runtime.Sources;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** The JDK's entry points that do harm or differ between runs, and the hook that each one gets. */
final class JdkHooks implements Opcodes {
  private enum Hook {
    /** The first argument is a path that is read. */
    READS_ARGUMENT,
    /** The result tells something about the file that {@code this} names. */
    READS_THIS,
    READS_VARIABLES,
    READS_PROPERTY,
    READS_SET_ORDER,
    AWAITS_TASK,
    OPENS_RANDOM_ACCESS,
    OPENS_CHANNEL,
    /** The method's own calls of {@code System.currentTimeMillis} are redirected. */
    READS_CLOCK,
    RETURNS_INSTANT,
    RANDOM_UNSEEDED,
    RANDOM_SEEDED,
    RANDOM_NEXT,
    RANDOM_BYTES,
    RANDOM_SEED,
    TAINTS_RANDOM,
    TAINTS_ENVIRONMENT,
    /** The method's one int argument tells how much work it is. */
    COSTS_ARGUMENT
  }

  private static final String ANY_METHOD = "*";

  /** By class, then by method name or name and descriptor: a {@link Hook} or a {@link Hazard}. */
  private static final Map<String, Map<String, Enum<?>>> HOOKS = new HashMap<>();

  static {
    add("java/io/FileOutputStream", Hazard.WRITE, "open");
    add("java/io/FileInputStream", Hook.READS_ARGUMENT, "open");
    add("java/io/RandomAccessFile", Hook.OPENS_RANDOM_ACCESS, "open");
    add("java/io/File", Hazard.WRITE, "delete deleteOnExit mkdir mkdirs createNewFile renameTo");
    add("java/io/File", Hazard.WRITE, "createTempFile setLastModified setReadOnly");
    add("java/io/File", Hazard.WRITE, "setWritable setReadable setExecutable");
    add("java/io/File", Hazard.LIST_FOLDER, "list listFiles");
    add("java/io/File", Hook.READS_THIS, "exists isFile isDirectory length lastModified canRead");
    add("java/io/File", Hook.READS_THIS, "canWrite canExecute getAbsolutePath getCanonicalPath");
    add("java/io/File", Hook.READS_THIS, "getFreeSpace getUsableSpace getTotalSpace");
    for (String system : "Abstract Unix Linux Bsd MacOSX Windows".split(" ")) {
      String provider = "sun/nio/fs/" + system + "FileSystemProvider";
      add(provider, Hazard.WRITE, "implDelete copy move createDirectory setAttribute");
      add(provider, Hazard.WRITE, "createLink createSymbolicLink");
      add(provider, Hook.OPENS_CHANNEL, "newByteChannel newFileChannel newAsynchronousFileChannel");
      add(provider, Hazard.LIST_FOLDER, "newDirectoryStream");
      add(provider, Hook.READS_ARGUMENT, "checkAccess readAttributes readAttributesIfExists");
      add(provider, Hook.READS_ARGUMENT, "exists isDirectory isRegularFile getFileStore");
      add(provider, Hook.READS_ARGUMENT, "isReadable isWritable isExecutable");
    }
    for (String view :
        new String[] {
          "UnixFileAttributeViews$Basic", "UnixFileAttributeViews$Posix",
          "LinuxDosFileAttributeView", "WindowsFileAttributeViews$Basic",
          "WindowsFileAttributeViews$Dos", "WindowsAclFileAttributeView"
        }) {
      add("sun/nio/fs/" + view, Hazard.WRITE, "setTimes setMode setOwners setOwner setAcl");
      add("sun/nio/fs/" + view, Hazard.WRITE, "updateDosAttribute updateAttributes");
    }
    for (String system : "Unix Linux Windows".split(" ")) {
      add("sun/nio/fs/" + system + "UserDefinedFileAttributeView", Hazard.WRITE, "write delete");
    }

    add("java/lang/System", Hook.READS_VARIABLES, "getenv");
    add("java/lang/ProcessBuilder", Hook.READS_VARIABLES, "environment()Ljava/util/Map;");
    add("java/lang/System", Hook.READS_PROPERTY, "getProperty");
    for (String type : "Set12 Set12$1 SetN$SetNIterator MapN$MapNIterator".split(" ")) {
      add("java/util/ImmutableCollections$" + type, Hook.READS_SET_ORDER, ANY_METHOD);
    }
    add(
        "java/util/concurrent/FutureTask",
        Hook.AWAITS_TASK,
        "get(JLjava/util/concurrent/TimeUnit;)Ljava/lang/Object;");

    add("java/net/Socket", Hazard.CONNECT, "connect bind createImpl");
    add("java/net/ServerSocket", Hazard.CONNECT, "bind");
    add("java/net/DatagramSocket", Hazard.CONNECT, "<init>");
    add("sun/nio/ch/Net", Hazard.CONNECT, "socket serverSocket");
    add("sun/nio/ch/UnixDomainSockets", Hazard.CONNECT, "socket");
    add("java/net/InetAddress", Hazard.CONNECT, "getLocalHost isReachable");
    add("java/net/InetAddress", Hazard.CONNECT, "getAllByName0 getHostFromNameService");
    add("java/net/NetworkInterface", Hook.TAINTS_ENVIRONMENT, "getNetworkInterfaces getByName");
    add("java/net/NetworkInterface", Hook.TAINTS_ENVIRONMENT, "getByIndex getByInetAddress");

    add("java/lang/ProcessBuilder", Hazard.SPAWN, "start startPipeline");
    add("java/lang/ProcessHandleImpl", Hazard.SPAWN, "destroyProcess");
    add("jdk/internal/misc/Signal", Hazard.EXIT, "raise");
    add("java/lang/Runtime", Hazard.EXIT, "exit halt");

    add("java/lang/Thread", Hazard.THREAD, "start");
    add("java/lang/VirtualThread", Hazard.THREAD, "start");
    add("java/lang/Thread", Hazard.WAIT, "join");
    add("java/util/concurrent/locks/LockSupport", Hazard.WAIT, "park parkNanos parkUntil");
    add("java/util/concurrent/TimeUnit", Hazard.WAIT, "sleep timedWait");

    Hazard global = Hazard.GLOBAL_STATE;
    add("java/lang/System", global, "setProperty clearProperty setProperties");
    add("java/lang/System", global, "setIn setOut setErr setSecurityManager");
    add("java/lang/Runtime", global, "addShutdownHook");
    add("java/lang/Thread", global, "setDefaultUncaughtExceptionHandler");
    add("java/util/Locale", global, "setDefault");
    add("java/util/TimeZone", global, "setDefault");
    add("java/security/Security", global, "setProperty insertProviderAt removeProvider");
    add("java/net/URL", global, "setURLStreamHandlerFactory");
    for (String holder : "Authenticator CookieHandler ProxySelector ResponseCache".split(" ")) {
      add("java/net/" + holder, global, "setDefault");
    }
    add("javax/net/ssl/SSLContext", global, "setDefault");

    // "1e999999999" is a short string, but a number that takes minutes to spell out.
    add("java/math/BigInteger", Hook.COSTS_ARGUMENT, "pow(I)Ljava/math/BigInteger;");
    add("java/math/BigInteger", Hook.COSTS_ARGUMENT, "shiftLeft(I)Ljava/math/BigInteger;");

    add("java/util/Date", Hook.READS_CLOCK, "<init>()V");
    add("java/util/GregorianCalendar", Hook.READS_CLOCK, "<init>");
    add("sun/util/locale/provider/CalendarProviderImpl", Hook.READS_CLOCK, "getInstance");
    add("java/time/Clock$SystemClock", Hook.READS_CLOCK, "millis");
    add("java/time/Clock$SystemInstantSource", Hook.READS_CLOCK, "millis");
    add("java/time/Clock$SystemClock", Hook.RETURNS_INSTANT, "instant");
    add("java/time/Clock", Hook.RETURNS_INSTANT, "currentInstant");

    add("java/util/Random", Hook.RANDOM_UNSEEDED, "<init>()V");
    add("java/util/Random", Hook.RANDOM_SEEDED, "setSeed");
    add("java/util/Random", Hook.RANDOM_NEXT, "next(I)I");
    add("java/util/concurrent/ThreadLocalRandom", Hook.TAINTS_RANDOM, "current");
    add("java/util/concurrent/ThreadLocalRandom", Hook.RANDOM_SEED, "nextSeed");
    add("java/util/SplittableRandom", Hook.TAINTS_RANDOM, "<init>()V");
    add("java/security/SecureRandom", Hook.TAINTS_RANDOM, "nextBytes generateSeed");
    add("java/security/SecureRandom", Hook.RANDOM_BYTES, "nextBytes([B)V");
  }

  private JdkHooks() {}

  private static void add(String owner, Enum<?> hook, String methods) {
    if (!HOOKS.containsKey(owner)) {
      HOOKS.put(owner, new HashMap<>());
    }
    for (String method : methods.split(" ")) {
      HOOKS.get(owner).put(method, hook);
    }
  }

  static boolean covers(String className) {
    return HOOKS.containsKey(className);
  }

  static byte[] apply(String className, byte[] bytes) {
    Map<String, Enum<?>> hooks = HOOKS.get(className);
    String simpleName = className.substring(className.lastIndexOf('/') + 1);
    ClassReader reader = Instrumenter.reader(bytes);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(
        new ClassVisitor(ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] thrown) {
            MethodVisitor out = super.visitMethod(access, name, descriptor, signature, thrown);
            Enum<?> hook = hooks.getOrDefault(name + descriptor, hooks.get(name));
            hook = hook == null ? hooks.get(ANY_METHOD) : hook;
            return hook == null ? out : new Hooked(out, hook, simpleName + "." + name, descriptor);
          }
        },
        0);
    return Instrumenter.withVersionOf(bytes, writer.toByteArray());
  }

  private static final class Hooked extends MethodVisitor {
    private final Enum<?> hook;
    private final String what;
    private final Type[] parameters;
    private final String result;

    Hooked(MethodVisitor out, Enum<?> hook, String what, String descriptor) {
      super(ASM9, out);
      this.hook = hook;
      this.what = what;
      this.parameters = Type.getArgumentTypes(descriptor);
      this.result = Type.getReturnType(descriptor).getDescriptor();
    }

    @Override
    public void visitCode() {
      super.visitCode();
      if (hook instanceof Hazard) {
        mv.visitIntInsn(BIPUSH, hook.ordinal());
        mv.visitLdcInsn(what);
        call(Code.GUARD, "refuse", "(ILjava/lang/String;)V");
      } else if (hook == Hook.READS_ARGUMENT) {
        mv.visitVarInsn(ALOAD, 1);
        call(Code.MACHINE, "file", "(Ljava/lang/Object;)Ljava/lang/Object;");
        replacePath();
      } else if (hook == Hook.AWAITS_TASK) {
        mv.visitVarInsn(ALOAD, 0);
        mv.visitVarInsn(LLOAD, 1);
        mv.visitVarInsn(ALOAD, 3);
        call(
            "callmemaybe/runtime/TimeLimit",
            "await",
            "(Ljava/util/concurrent/FutureTask;JLjava/util/concurrent/TimeUnit;)V");
      } else if (hook == Hook.OPENS_RANDOM_ACCESS) {
        mv.visitVarInsn(ALOAD, 1);
        mv.visitVarInsn(ILOAD, 2);
        call(Code.GUARD, "open", "(Ljava/lang/String;I)Ljava/lang/Object;");
        replacePath();
      } else if (hook == Hook.OPENS_CHANNEL) {
        mv.visitVarInsn(ALOAD, 1);
        mv.visitVarInsn(ALOAD, 2);
        call(Code.GUARD, "open", "(Ljava/lang/Object;Ljava/util/Set;)Ljava/lang/Object;");
        replacePath();
      } else if (hook == Hook.COSTS_ARGUMENT) {
        mv.visitVarInsn(ILOAD, 1);
        call(Code.FUEL, "work", "(I)V");
      } else if (hook == Hook.RANDOM_SEEDED) {
        mv.visitVarInsn(ALOAD, 0);
        call(Code.SOURCES, "seeded", "(Ljava/util/Random;)V");
      } else if (hook == Hook.TAINTS_RANDOM || hook == Hook.TAINTS_ENVIRONMENT) {
        mv.visitIntInsn(BIPUSH, hook == Hook.TAINTS_RANDOM ? Sources.RANDOM : Sources.ENVIRONMENT);
        call(Code.SOURCES, "taint", "(I)V");
      }
    }

    private void replacePath() {
      mv.visitTypeInsn(CHECKCAST, parameters[0].getInternalName());
      mv.visitVarInsn(ASTORE, 1);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      mv.visitFieldInsn(opcode, owner, name, descriptor);
      boolean isShuffle = name.startsWith("SALT") || name.equals("REVERSE");
      if (hook == Hook.READS_SET_ORDER && isShuffle) {
        call("callmemaybe/runtime/SetOrder", "filter", filterOf(descriptor, ""));
      }
    }

    private static String filterOf(String type, String more) {
      return "(" + type + more + ")" + type;
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      boolean redirected = hook == Hook.READS_CLOCK && name.equals("currentTimeMillis");
      mv.visitMethodInsn(opcode, redirected ? Code.SOURCES : owner, name, descriptor, isInterface);
    }

    @Override
    public void visitInsn(int opcode) {
      boolean returns = opcode >= IRETURN && opcode <= ARETURN;
      if (hook == Hook.READS_THIS && returns) {
        mv.visitVarInsn(ALOAD, 0);
        call(Code.MACHINE, "fileFact", filterOf(result, "Ljava/io/File;"));
      } else if (hook == Hook.READS_VARIABLES && returns) {
        call(Code.MACHINE, parameters.length == 0 ? "variables" : "variable", filterOf(result, ""));
      } else if (hook == Hook.READS_PROPERTY && returns) {
        mv.visitVarInsn(ALOAD, 0);
        if (parameters.length == 1) {
          mv.visitInsn(ACONST_NULL);
        } else {
          mv.visitVarInsn(ALOAD, 1);
        }
        call(Code.MACHINE, "property", filterOf(result, "Ljava/lang/String;Ljava/lang/String;"));
      } else if (hook == Hook.RETURNS_INSTANT && opcode == ARETURN) {
        call(Code.SOURCES, "instant", "(Ljava/time/Instant;)Ljava/time/Instant;");
      } else if (hook == Hook.RANDOM_UNSEEDED && opcode == RETURN) {
        mv.visitVarInsn(ALOAD, 0);
        call(Code.SOURCES, "unseeded", "(Ljava/util/Random;)V");
      } else if (hook == Hook.RANDOM_NEXT && opcode == IRETURN) {
        mv.visitVarInsn(ALOAD, 0);
        mv.visitVarInsn(ILOAD, 1);
        call(Code.SOURCES, "next", "(ILjava/util/Random;I)I");
      } else if (hook == Hook.RANDOM_SEED && opcode == LRETURN) {
        call(Code.SOURCES, "nextSeed", "(J)J");
      } else if (hook == Hook.RANDOM_BYTES && opcode == RETURN) {
        mv.visitVarInsn(ALOAD, 1);
        call(Code.SOURCES, "nextBytes", "([B)V");
      }
      mv.visitInsn(opcode);
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
      mv.visitMaxs(maxStack + 4, maxLocals);
    }

    private void call(String owner, String name, String descriptor) {
      mv.visitMethodInsn(INVOKESTATIC, owner, name, descriptor, false);
    }
  }
}
