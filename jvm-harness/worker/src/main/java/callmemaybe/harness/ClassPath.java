package callmemaybe.harness;

import callmemaybe.instrument.Goals;
import callmemaybe.instrument.Instrumenter;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The user's class path. It keeps instrumented classes, so that a new loader costs little. */
final class ClassPath {
  private final List<String> entries;
  private final URLClassLoader files;
  private final URLClassLoader logging;
  private final Map<String, byte[]> metered = new HashMap<>();

  ClassPath(List<String> entries) throws MalformedURLException {
    this.entries = entries;
    this.files = new URLClassLoader(urls(entries), null);
    this.logging = new URLClassLoader(urls(entries), ClassLoader.getPlatformClassLoader());
  }

  static URL[] urls(List<String> paths) throws MalformedURLException {
    URL[] urls = new URL[paths.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = new File(paths.get(i)).toURI().toURL();
    }
    return urls;
  }

  List<String> entries() {
    return entries;
  }

  /** Has the logging frameworks as they are, once for all subjects. */
  URLClassLoader logging() {
    return logging;
  }

  URLClassLoader files() {
    return files;
  }

  /** The class with fuel and hooks, or null if there is none. */
  byte[] withoutProbes(String name) throws IOException {
    if (!metered.containsKey(name)) {
      metered.put(name, withProbes(name, null));
    }
    return metered.get(name);
  }

  byte[] withProbes(String name, Goals goals) throws IOException {
    URL file = files.findResource(name.replace('.', '/') + ".class");
    if (file == null) {
      return null;
    }
    try (InputStream in = file.openStream()) {
      return Instrumenter.instrument(in.readAllBytes(), goals);
    }
  }
}
