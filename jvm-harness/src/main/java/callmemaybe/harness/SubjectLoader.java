package callmemaybe.harness;

import callmemaybe.runtime.Guard;
import java.io.IOException;
import java.net.URL;
import java.util.Enumeration;
import java.util.Map;

/** Loads the user's classes, instrumented and with assertions on. */
final class SubjectLoader extends ClassLoader {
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
    boolean wasArmed = Guard.arm(false);
    try {
      return classPath.files().findResource(name);
    } finally {
      Guard.arm(wasArmed);
    }
  }

  @Override
  protected Enumeration<URL> findResources(String name) throws IOException {
    return classPath.files().findResources(name);
  }
}
