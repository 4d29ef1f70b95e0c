package callmemaybe.harness;

import callmemaybe.runtime.Guard;
import callmemaybe.runtime.Hazard;
import callmemaybe.runtime.Logging;
import callmemaybe.runtime.Machine;
import java.io.IOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Loads the user's classes, instrumented and with assertions on. */
final class SubjectLoader extends ClassLoader {
  /** What each operation has found its member to be in this loader. */
  final Map<Operation, Object> targets = new IdentityHashMap<>();

  /** The annotated classes, by their digests. */
  final Map<Long, Class<?>> samples = new HashMap<>();

  /** The subclass for each mocked class. */
  final Map<Class<?>, Class<?>> madeClasses = new IdentityHashMap<>();

  private final ClassPath classPath;
  private final Map<String, byte[]> probed;

  SubjectLoader(ClassPath classPath, Map<String, byte[]> probed) {
    super(getPlatformClassLoader());
    this.classPath = classPath;
    this.probed = probed;
    setDefaultAssertionStatus(true);
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    Guard.beginExemption();
    try {
      if (Logging.isShared(name)) {
        return classPath.logging().loadClass(name);
      }
      byte[] bytes = probed.containsKey(name) ? probed.get(name) : classPath.withoutProbes(name);
      if (bytes == null) {
        throw new ClassNotFoundException(name);
      }
      return define(name, bytes);
    } catch (IOException unreadable) {
      throw new ClassNotFoundException(name, unreadable);
    } finally {
      Guard.endExemption();
    }
  }

  Class<?> define(String name, byte[] bytes) {
    return defineClass(name, bytes, 0, bytes.length);
  }

  @Override
  protected URL findResource(String name) {
    refuseFolder(name);
    Guard.beginExemption();
    URL found;
    try {
      found = classPath.files().findResource(name);
    } finally {
      Guard.endExemption();
    }
    return Machine.resource(found, name);
  }

  @Override
  protected Enumeration<URL> findResources(String name) throws IOException {
    refuseFolder(name);
    List<URL> all = new ArrayList<>();
    List<URL> real;
    Guard.beginExemption();
    try {
      real = Collections.list(classPath.files().findResources(name));
    } finally {
      Guard.endExemption();
    }
    for (URL found : real) {
      all.add(Machine.resource(found, name));
    }
    return Collections.enumeration(all);
  }

  /** Any entry of the user's class path may answer for a folder, and the tests' own will. */
  private static void refuseFolder(String resource) {
    if (resource.isEmpty() || resource.endsWith("/")) {
      Guard.refuse(Hazard.LIST_FOLDER, "a folder on the class path");
    }
  }
}
