package callmemaybe.runtime;

import java.io.File;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;

/**
 * Stands between the subject and what belongs to this machine: variables, properties, files, paths
 * and versions. Once the subject has read any, the supervisor runs its sequences on a {@link
 * Stranger}'s machine too, and withholds whatever comes out otherwise there.
 */
public final class Machine {
  private static final String JAVA_HOME = System.getProperty("java.home");
  static final String WORKING_FOLDER = System.getProperty("user.dir");

  /** The tests that depend on these are checked in other ways, and they hold no secret. */
  private static final List<String> SEPARATORS =
      List.of("file.separator", "path.separator", "line.separator");

  /** The resources that the subject has been shown under another path, by that path. */
  private static final Map<String, String> MOVED = new HashMap<>();

  private static List<String> classPath = List.of();

  private Machine() {}

  /** The files on the class path are the project's, and the same on any machine. */
  public static void beginSubject(List<String> entries) {
    classPath = entries;
    MOVED.clear();
  }

  /** Notes the read, and tells whether it has to get a stranger's answer. */
  private static boolean read() {
    if (!Guard.isSubjects()) {
      return false;
    }
    Sources.remember(Sources.ENVIRONMENT);
    return Sources.variation().isStranger();
  }

  /** Filters {@code System.getenv}, however it is called. */
  public static String variable(String real) {
    if (!read()) {
      return real;
    }
    if (Sources.variation().isBare()) {
      return null;
    }
    return real == null ? "1" : Stranger.text(real);
  }

  /** Filters {@code System.getenv} and {@code ProcessBuilder.environment}. */
  public static Map<String, String> variables(Map<String, String> real) {
    if (!read()) {
      return real;
    }
    Map<String, String> other = new HashMap<>(Map.of("STRANGER", "1"));
    for (Map.Entry<String, String> entry : real.entrySet()) {
      other.put(Stranger.text(entry.getKey()), Stranger.text(entry.getValue()));
    }
    return other;
  }

  /** Filters {@code System.getProperty}, however it is called. The JDK needs the truth. */
  public static String property(String real, String key, String fallback) {
    // Only the fallback itself shows that the property is not set. An equal text may be set.
    if (!Guard.armed || real == null || real == fallback || SEPARATORS.contains(key)) {
      return real;
    }
    if (Globals.hasProperty(key) || !Guard.isSubjects() || !Frames.isAskedBySubject() || !read()) {
      return real;
    }
    String other = Stranger.property(key, real, Sources.variation().isBare());
    return other == null ? fallback : other;
  }

  /** Returns a copy of the system properties. */
  static Properties properties() {
    Properties copy = (Properties) System.getProperties().clone();
    if (read()) {
      for (String key : copy.stringPropertyNames()) {
        String other = System.getProperty(key);
        if (other == null) {
          copy.remove(key);
        } else {
          copy.put(key, other);
        }
      }
      copy.put("stranger", "1");
    }
    return copy;
  }

  /** Filters the path of a file that is about to be read. A stranger has none of ours. */
  public static Object file(Object path) {
    if (!Guard.watching()) {
      return path;
    }
    String name = String.valueOf(path);
    if (isBelow(JAVA_HOME, name) || isJarOfClassPath(name)) {
      return path;
    }
    Paths.refuseIfGiven(name);
    if (TestFolder.contains(name)) {
      TestFolder.read(name);
      return path;
    }
    Sources.taint(Sources.ENVIRONMENT);
    String other = MOVED.get(name);
    if (other == null && isPrivate(name) && read()) {
      other = Stranger.FOLDER + File.separator + "missing";
    }
    if (other == null) {
      return path;
    }
    return path instanceof Path ? ((Path) path).getFileSystem().getPath(other) : other;
  }

  private static boolean isBelow(String folder, String name) {
    return name.startsWith(folder + File.separator) && !name.contains("..");
  }

  private static boolean isJarOfClassPath(String name) {
    return name.endsWith(".jar") && (classPath.contains(name) || Frames.isReadingClassPath());
  }

  /** The working folder is empty, so a relative path has to leave it to find anything. */
  private static boolean isPrivate(String name) {
    if (!new File(name).isAbsolute() && !name.contains("..")) {
      return false;
    }
    for (String entry : classPath) {
      if (isBelow(entry, name)) {
        return false;
      }
    }
    return !Frames.isJdkStarting();
  }

  /** Filters a yes or no that {@code File} gives about itself. */
  public static boolean fileFact(boolean real, File file) {
    return !isMissing(file) && real;
  }

  /** Filters a size or a time that {@code File} gives. */
  public static long fileFact(long real, File file) {
    Sources.taint(Sources.ENVIRONMENT);
    return isMissing(file) ? 0 : real;
  }

  /** Filters the length of a file. That of a folder depends on the file system. */
  public static long fileLength(long real, File file) {
    boolean isOwn = Guard.watching() && TestFolder.contains(file) && !file.isDirectory();
    return isOwn ? real : fileFact(real, file);
  }

  private static boolean isMissing(File file) {
    return Guard.watching() && !file.getPath().equals(file(file.getPath()));
  }

  /** Filters the absolute path that {@code File} gives. */
  public static String fileFact(String real, File file) {
    file(file.getPath());
    if (!Guard.watching()) {
      return real;
    }
    return TestFolder.contains(real) ? TestFolder.shown(real) : relocated(real);
  }

  /** Filters an absolute {@code Path} or its URI. */
  public static Object place(Object real) {
    if (!Guard.watching()) {
      return real;
    }
    if (real instanceof URI && TestFolder.contains(((URI) real).getPath())) {
      return real;
    }
    if (real instanceof Path && TestFolder.contains(real)) {
      return Path.of(TestFolder.shown(real.toString()));
    }
    Sources.taint(Sources.ENVIRONMENT);
    return fact(real);
  }

  private static String relocated(String path) {
    boolean isHere = path.contains(WORKING_FOLDER) && read();
    return isHere ? path.replace(WORKING_FOLDER, Stranger.text(WORKING_FOLDER)) : path;
  }

  /** Filters where a resource is found. It can still be read from there. */
  public static URL resource(URL real, String name) {
    if (real == null || !Guard.armed || !Frames.isAskedBySubject() || !read()) {
      return real;
    }
    URL other = Stranger.resource(real, name);
    if (real.getProtocol().equals("file")) {
      MOVED.put(other.getPath(), URI.create(real.toString()).getPath());
    }
    return other;
  }

  /** Filters what the JDK tells about the machine or the process. */
  public static int fact(int real) {
    return read() ? real + 1 : real;
  }

  public static long fact(long real) {
    return read() ? 2 * real + 1 : real;
  }

  public static Object fact(Object real) {
    if (real instanceof Path) {
      return ((Path) real).getFileSystem().getPath(relocated(real.toString()));
    }
    if (real instanceof URI) {
      return URI.create(relocated(real.toString()));
    }
    if (real instanceof String) {
      return read() ? Stranger.text((String) real) : real;
    }
    if (real instanceof Runtime.Version) {
      return read() ? Runtime.Version.parse(Stranger.VERSION) : real;
    }
    if (real instanceof Optional) {
      return read() ? Optional.empty() : real;
    }
    if (real instanceof byte[]) {
      return read() ? new byte[((byte[]) real).length] : real;
    }
    return real instanceof List || real instanceof HashMap ? factsIn(real) : real;
  }

  private static Object factsIn(Object container) {
    if (container instanceof List) {
      List<Object> facts = new ArrayList<>();
      for (Object element : (List<?>) container) {
        facts.add(fact(element));
      }
      return facts;
    }
    Map<Object, Object> facts = new HashMap<>();
    for (Map.Entry<?, ?> entry : ((Map<?, ?>) container).entrySet()) {
      facts.put(entry.getKey(), fact(entry.getValue()));
    }
    return facts;
  }
}
