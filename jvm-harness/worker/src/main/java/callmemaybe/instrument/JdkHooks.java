package callmemaybe.instrument;

import callmemaybe.runtime.Hazard;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** The JDK's entry points that do harm or differ between runs, and the hook that each one gets. */
final class JdkHooks implements Opcodes {
  private static final String ANY_METHOD = "*";

  /** By class, then by method name or name and descriptor: a {@link Hook} or a {@link Hazard}. */
  private static final Map<String, Map<String, Enum<?>>> HOOKS = new HashMap<>();

  static {
    add("java/io/FileOutputStream", Hook.WRITES_ARGUMENTS, "open");
    add("java/io/FileInputStream", Hook.READS_ARGUMENT, "open");
    add("java/io/RandomAccessFile", Hook.OPENS_RANDOM_ACCESS, "open");
    add(
        "java/io/File",
        Hook.WRITES_THIS,
        "delete deleteOnExit mkdir mkdirs createNewFile renameTo");
    add(
        "java/io/File",
        Hook.WRITES_IN_FOLDER,
        "createTempFile(Ljava/lang/String;Ljava/lang/String;Ljava/io/File;)Ljava/io/File;");
    // The kernel refuses these anywhere.
    add("java/io/File", Hazard.WRITE, "setLastModified setReadOnly");
    add("java/io/File", Hazard.WRITE, "setWritable setReadable setExecutable");
    add("java/io/File", Hook.LISTS_THIS, "list listFiles");
    add("java/io/File", Hook.READS_THIS, "exists isFile isDirectory length lastModified canRead");
    add("java/io/File", Hook.READS_THIS, "canWrite canExecute getAbsolutePath getCanonicalPath");
    add("java/io/File", Hook.READS_THIS, "getFreeSpace getUsableSpace getTotalSpace");
    for (String system : "Abstract Unix Linux Bsd MacOSX Windows".split(" ")) {
      String provider = "sun/nio/fs/" + system + "FileSystemProvider";
      add(provider, Hook.WRITES_ARGUMENTS, "implDelete copy move createDirectory");
      add(provider, Hazard.WRITE, "setAttribute createLink createSymbolicLink");
      add(provider, Hook.OPENS_CHANNEL, "newByteChannel newFileChannel newAsynchronousFileChannel");
      add(provider, Hook.LISTS_ARGUMENT, "newDirectoryStream");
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

    add("java/lang/Thread", Hook.STARTS_THREAD, "start");
    add("java/lang/Thread", Hook.RUNS_THREAD, "run()V");
    add("java/lang/VirtualThread", Hazard.THREAD, "start");
    add("java/lang/Thread", Hook.JOINS_THREAD, "join(J)V");
    add("java/util/concurrent/locks/LockSupport", Hook.PARKS, "park parkNanos parkUntil");
    add("java/util/concurrent/locks/LockSupport", Hook.UNPARKS, "unpark");
    for (String timer :
        new String[] {
          "Timer",
          "TimerThread",
          "concurrent/ScheduledThreadPoolExecutor",
          "concurrent/ScheduledThreadPoolExecutor$ScheduledFutureTask",
          "concurrent/locks/AbstractQueuedSynchronizer$ConditionObject"
        }) {
      add("java/util/" + timer, Hook.KEEPS_TIME, ANY_METHOD);
    }
    add("java/util/concurrent/TimeUnit", Hazard.WAIT, "sleep timedWait");

    Hazard global = Hazard.GLOBAL_STATE;
    add("java/lang/System", Hook.CHANGES_PROPERTY, "setProperty clearProperty");
    add("java/lang/System", Hook.CHANGES_OUTPUT, "setOut");
    add("java/lang/System", global, "setProperties setIn setErr setSecurityManager");
    add("java/lang/Runtime", global, "addShutdownHook");
    add("java/lang/Thread", global, "setDefaultUncaughtExceptionHandler");
    add("java/util/Locale", global, "setDefault");
    add("java/util/TimeZone", Hook.CHANGES_ZONE, "setDefault");
    add("java/util/TimeZone", Hook.READS_ZONE, "getDefaultRef");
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
            return hook == null
                ? out
                : new HookedMethod(out, hook, simpleName + "." + name, descriptor);
          }
        },
        0);
    return Instrumenter.withVersionOf(bytes, writer.toByteArray());
  }
}
