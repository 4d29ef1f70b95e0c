package callmemaybe.recorder;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Reads the fields of any object, so that none of the program's own code has to run. */
final class Fields extends ClassValue<List<Field>> {
  private final Instrumentation instrumentation;
  private final Set<String> opened = ConcurrentHashMap.newKeySet();

  Fields(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  static boolean isJdk(Class<?> type) {
    return type.getClassLoader() == null || type.getName().startsWith("java.");
  }

  /** The instance fields that the class and its superclasses outside the JDK declare. */
  @Override
  protected List<Field> computeValue(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    if (!isJdk(type)) {
      fields.addAll(get(type.getSuperclass()));
      try {
        for (Field field : type.getDeclaredFields()) {
          if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
            fields.add(opened(field));
          }
        }
      } catch (ReflectiveOperationException | LinkageError | RuntimeException unreadable) {
        // The type of a field may be in an optional library.
      }
    }
    return fields;
  }

  /** Reads a field of the JDK's. Null if the object is null, or this JDK has no such field. */
  Object peek(Object object, String name) {
    Class<?> type = object == null ? null : object.getClass();
    for (; type != null; type = type.getSuperclass()) {
      try {
        if (isJdk(type)) {
          return opened(type.getDeclaredField(name)).get(object);
        }
      } catch (ReflectiveOperationException | RuntimeException notHere) {
        // A superclass may have it.
      }
    }
    return null;
  }

  private Field opened(Field field) throws ReflectiveOperationException {
    Class<?> owner = field.getDeclaringClass();
    boolean hasModules = !System.getProperty("java.specification.version").startsWith("1.");
    if (hasModules && !opened.contains(owner.getName())) {
      open(owner);
      opened.add(owner.getName());
    }
    field.setAccessible(true);
    return field;
  }

  /** Opens the class's package to the recorder alone, through an API that Java 8 lacks. */
  private void open(Class<?> owner) throws ReflectiveOperationException {
    Object module = Class.class.getMethod("getModule").invoke(owner);
    Object own = Class.class.getMethod("getModule").invoke(Fields.class);
    String name = owner.getName().substring(0, Math.max(0, owner.getName().lastIndexOf('.')));
    Set<?> none = Collections.emptySet();
    Map<?, ?> nothing = Collections.emptyMap();
    Map<?, ?> opens = Collections.singletonMap(name, Collections.singleton(own));
    Class<?>[] signature = {
      module.getClass(), Set.class, Map.class, Map.class, Set.class, Map.class
    };
    Instrumentation.class
        .getMethod("redefineModule", signature)
        .invoke(instrumentation, module, none, nothing, opens, none, nothing);
  }
}
