package callmemaybe.recorder;

import java.io.File;
import java.lang.instrument.ClassFileTransformer;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Hooks the chosen classes as they load, and notes where they come from. */
final class Transformer implements ClassFileTransformer {
  /** Where Maven and Gradle put tests, which share their packages with the code. */
  private static final Pattern TEST_CLASSES =
      Pattern.compile("/(test-classes|classes/\\w+/test)/$");

  private static final Pattern TAKES_TEXT = Pattern.compile("(Ljava/lang/String;|\\[C).*\\)");

  private final AtomicBoolean hasWarnedOfNames = new AtomicBoolean();
  private final Settings settings;
  private final SecretNames names;
  private final TraceFile trace;
  private final Map<ClassLoader, Boolean> seesRecorder =
      Collections.synchronizedMap(new WeakHashMap<>());

  Transformer(Settings settings, SecretNames names, TraceFile trace) {
    this.settings = settings;
    this.names = names;
    this.trace = trace;
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String path, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
    if (loader == null || path == null || !settings.chooses(path.replace('/', '.'))) {
      return null;
    }
    CodeSource source = domain == null ? null : domain.getCodeSource();
    URL location = source == null ? null : source.getLocation();
    // Proxies and mocks have no location, or have a mark in their names.
    if (location == null
        || path.contains("$$")
        || path.contains("$MockitoMock$")
        || location.getProtocol().equals("jrt")
        || TEST_CLASSES.matcher(location.getPath()).find()) {
      return null;
    }
    try {
      trace.noteClassPath(files(new URL[] {location}));
      if (!meet(loader)) {
        trace.noteProblem(path.replace('/', '.') + " has a class loader that hides the recorder");
        return null;
      }
      return hooked(bytes);
    } catch (RuntimeException failure) {
      trace.noteProblem(path.replace('/', '.') + " could not be instrumented: " + failure);
      return null;
    }
  }

  private byte[] hooked(byte[] bytes) {
    Set<String> tooLarge = new HashSet<>();
    while (true) {
      ClassNode type = new ClassNode();
      new ClassReader(bytes).accept(type, ClassReader.EXPAND_FRAMES);
      warnIfNameless(type);
      String owner = type.name.replace('/', '.');
      type.fields.forEach(field -> names.noteMember(owner, field.name));
      type.methods.forEach(method -> names.noteMember(owner, method.name));
      for (MethodNode method : type.methods) {
        if ((type.access & Opcodes.ACC_SYNTHETIC) == 0
            && method.instructions.size() > 0
            && !tooLarge.contains(method.name + method.desc)) {
          new Hooks(type, method).insert(settings, names);
        }
      }
      ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
      type.accept(writer);
      try {
        return writer.toByteArray();
      } catch (MethodTooLargeException large) {
        if (!tooLarge.add(large.getMethodName() + large.getDescriptor())) {
          throw large;
        }
      }
    }
  }

  /** Without names, a parameter that takes a password cannot be told. Says so once. */
  private void warnIfNameless(ClassNode type) {
    boolean takesText = false;
    for (MethodNode method : type.methods) {
      if (method.parameters != null
          || (method.localVariables != null && !method.localVariables.isEmpty())) {
        return;
      }
      takesText |= method.instructions.size() > 0 && TAKES_TEXT.matcher(method.desc).find();
    }
    if (takesText && !hasWarnedOfNames.getAndSet(true)) {
      trace.noteProblem(
          type.name.replace('/', '.')
              + " has no parameter names, so a secret among its arguments may be in the trace;"
              + " compile with -g or -parameters");
    }
  }

  /** Notes a new loader's class path. Returns whether its classes can call the recorder. */
  private boolean meet(ClassLoader loader) {
    Boolean sees = seesRecorder.get(loader);
    if (sees == null) {
      noteClassPath(loader);
      try {
        sees = Class.forName(Recorder.class.getName(), false, loader) == Recorder.class;
      } catch (ClassNotFoundException | LinkageError hidden) {
        sees = false;
      }
      seesRecorder.put(loader, sees);
    }
    return sees;
  }

  private void noteClassPath(ClassLoader first) {
    for (ClassLoader loader = first; loader != null; loader = loader.getParent()) {
      if (loader == ClassLoader.getSystemClassLoader()) {
        // Surefire has put the tests' real class path into the property by now.
        trace.noteClassPath(files("java.class.path"));
        for (File entry : files("jdk.module.path")) {
          trace.noteClassPath(modulesIn(entry));
        }
        return;
      }
      if (loader instanceof URLClassLoader) {
        trace.noteClassPath(files(((URLClassLoader) loader).getURLs()));
      }
    }
  }

  private static List<File> modulesIn(File entry) {
    File[] inside = new File(entry, "module-info.class").exists() ? null : entry.listFiles();
    List<File> modules = new ArrayList<>();
    for (File module : inside == null ? new File[] {entry} : inside) {
      if (module.isDirectory() || module.getName().endsWith(".jar")) {
        modules.add(module);
      }
    }
    return modules;
  }

  private static List<File> files(String property) {
    List<File> files = new ArrayList<>();
    for (String entry : System.getProperty(property, "").split(File.pathSeparator)) {
      if (!entry.isEmpty()) {
        files.add(new File(entry));
      }
    }
    return files;
  }

  private static List<File> files(URL[] urls) {
    List<File> files = new ArrayList<>();
    for (URL url : urls) {
      try {
        if (url.getProtocol().equals("file")) {
          files.add(new File(url.toURI()));
        }
      } catch (URISyntaxException | IllegalArgumentException unescaped) {
        files.add(new File(url.getPath()));
      }
    }
    return files;
  }
}
