package callmemaybe.harness;

import callmemaybe.runtime.Guard;
import callmemaybe.runtime.Hazard;
import callmemaybe.runtime.Machine;
import java.io.IOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Loads the user's classes, instrumented and with assertions on. */
final class SubjectLoader extends ClassLoader {
  /** What each operation has found its member to be in this loader. */
  final Map<Operation, Object> targets = new IdentityHashMap<>();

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
    boolean wasArmed = Guard.arm(false);
    try {
      byte[] bytes = probed.containsKey(name) ? probed.get(name) : classPath.withoutProbes(name);
      if (bytes == null) {
        throw new ClassNotFoundException(name);
      }
      return define(name, bytes);
    } catch (IOException unreadable) {
      throw new ClassNotFoundException(name, unreadable);
    } finally {
      Guard.arm(wasArmed);
    }
  }

  Class<?> define(String name, byte[] bytes) {
    return defineClass(name, bytes, 0, bytes.length);
  }

  @Override
  protected URL findResource(String name) {
    refuseFolder(name);
    boolean wasArmed = Guard.arm(false);
    URL found;
    try {
      found = classPath.files().findResource(name);
    } finally {
      Guard.arm(wasArmed);
    }
    return Machine.resource(found, name);
  }

  @Override
  protected Enumeration<URL> findResources(String name) throws IOException {
    refuseFolder(name);
    List<URL> all = new ArrayList<>();
    for (URL found : Collections.list(classPath.files().findResources(name))) {
      all.add(Machine.resource(found, name));
    }
    return Collections.enumeration(all);
  }

  /** Any entry of the user's class path may answer for a folder, and the tests' own will. */
  private static void refuseFolder(String resource) {
    if (resource.isEmpty() || resource.endsWith("/")) {
      Guard.refuse(Hazard.LIST_FOLDER.ordinal(), "a folder on the class path");
    }
  }
}
