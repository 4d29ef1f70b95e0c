package callmemaybe.instrument;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Puts the hooks of {@link JdkHooks} into the JDK's classes, loaded already or not. */
public final class Agent implements ClassFileTransformer {
  private volatile Throwable failure;

  private Agent() {}

  public static void premain(String options, Instrumentation instrumentation)
      throws UnmodifiableClassException {
    openJavaBase(instrumentation);
    startRuntime();
    List<Class<?>> loaded = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (type.getClassLoader() == null && JdkHooks.covers(type.getName().replace('.', '/'))) {
        loaded.add(type);
      }
    }
    Agent agent = new Agent();
    instrumentation.addTransformer(agent, true);
    instrumentation.retransformClasses(loaded.toArray(new Class<?>[0]));
    if (agent.failure != null) {
      // The JVM ignores a transformer's exceptions, and would run on without guards.
      throw new IllegalStateException("cannot put the guards into this JDK", agent.failure);
    }
  }

  /** A hook must not be what first needs a class, whose start could lead into another hook. */
  private static void startRuntime() {
    for (String name : "Guard Threads Timers Globals Wishes TestFolder Logging".split(" ")) {
      try {
        Class.forName("callmemaybe.runtime." + name);
      } catch (ClassNotFoundException missing) {
        throw new IllegalStateException(missing);
      }
    }
  }

  /** Opens it to the harness alone. To the subject it stays as closed as in the user's tests. */
  private static void openJavaBase(Instrumentation instrumentation) {
    Map<String, Set<Module>> opens = new HashMap<>();
    for (String name : Object.class.getModule().getPackages()) {
      if (name.startsWith("java.")) {
        opens.put(name, Set.of(Agent.class.getModule()));
      }
    }
    instrumentation.redefineModule(
        Object.class.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
    if (loader != null || name == null || !JdkHooks.covers(name)) {
      return null;
    }
    try {
      return JdkHooks.apply(name, bytes);
    } catch (RuntimeException | LinkageError thrown) {
      failure = thrown;
      return null;
    }
  }
}
