package callmemaybe.harness;

import java.net.MalformedURLException;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Map;

/**
 * Loads classes as they are, but for those given, and the harness's own tools. The boot loader has
 * those too, but can see neither JUnit nor the compiler.
 */
final class ToolLoader extends URLClassLoader {
  private static final String TOOLS = "callmemaybe.tools.";

  private final Map<String, byte[]> rewritten;

  /** The class path has to include the harness. */
  ToolLoader(List<String> classPath) throws MalformedURLException {
    this(classPath, Map.of());
  }

  ToolLoader(List<String> classPath, Map<String, byte[]> rewritten) throws MalformedURLException {
    super(ClassPath.urls(classPath), getPlatformClassLoader());
    this.rewritten = rewritten;
    setDefaultAssertionStatus(true);
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    byte[] bytes = rewritten.get(name);
    return bytes == null ? super.findClass(name) : defineClass(name, bytes, 0, bytes.length);
  }

  /** The caller knows a tool by an interface that the boot loader has. */
  @SuppressWarnings("unchecked")
  <T> T tool(String name) throws ReflectiveOperationException {
    return (T) loadClass(TOOLS + name).getConstructor().newInstance();
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!name.startsWith(TOOLS)) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded == null ? findClass(name) : loaded;
    }
  }
}
