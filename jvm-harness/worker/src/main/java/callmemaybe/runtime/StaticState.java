package callmemaybe.runtime;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;

/** Notices when a call changes an object that a static field of the subject holds. */
public final class StaticState {
  private static final int MOST_OBJECTS = 2000;
  private static final int MOST_ELEMENTS = 256;
  private static final int DEEPEST = 8;

  private static final Map<Class<?>, Integer> FINGERPRINTS = new LinkedHashMap<>();
  private static ClassLoader watched;
  private static Set<String> watchedClasses = Set.of();

  private final Map<Object, Object> seen = new IdentityHashMap<>();

  private StaticState() {}

  /** Watches the named classes, from when this loader initialises them. */
  public static void watch(ClassLoader loader, Set<String> classes) {
    watchedClasses = classes;
    watched = loader;
    FINGERPRINTS.clear();
  }

  static void initialised(String className) {
    if (watchedClasses.contains(className)) {
      remember(className);
    }
  }

  /** An object that a test gets from another class may be one that all tests share. */
  public static void handedOutBy(String className) {
    if (!watchedClasses.isEmpty()) {
      remember(className);
    }
  }

  private static void remember(String className) {
    if (Sources.variation().isStranger()) {
      return;
    }
    boolean wasArmed = Guard.arm(false);
    try {
      Class<?> type = Class.forName(className, false, watched);
      if (type.getClassLoader() == watched && !FINGERPRINTS.containsKey(type)) {
        FINGERPRINTS.put(type, new StaticState().ofStatics(type));
      }
    } catch (ClassNotFoundException ofAnEarlierLoader) {
      // Nothing can call it any more.
    } finally {
      Guard.arm(wasArmed);
    }
  }

  /** Whether any static state differs from the last time that this was asked. */
  public static boolean changed() {
    if (FINGERPRINTS.isEmpty() || Sources.variation().isStranger()) {
      return false;
    }
    boolean changed = false;
    for (Class<?> type : new ArrayList<>(FINGERPRINTS.keySet())) {
      Integer now = new StaticState().ofStatics(type);
      changed |= !now.equals(FINGERPRINTS.put(type, now));
    }
    return changed;
  }

  /** Counters are left out: a test that draws a serial number harms no other. */
  private int ofStatics(Class<?> type) {
    int hash = 0;
    for (Field field : fieldsOf(type)) {
      if (Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive()) {
        hash = 31 * hash + ofField(field, null, 0);
      }
    }
    return hash;
  }

  private static Field[] fieldsOf(Class<?> type) {
    try {
      return type.getDeclaredFields();
    } catch (LinkageError missingType) {
      return new Field[0];
    }
  }

  private int ofField(Field field, Object owner, int depth) {
    try {
      field.setAccessible(true);
      return of(field.get(owner), depth + 1);
    } catch (ReflectiveOperationException | RuntimeException | LinkageError unreadable) {
      return 0;
    }
  }

  private int of(Object value, int depth) {
    if (value == null) {
      return 0;
    }
    if (value instanceof String || value instanceof Boolean || value instanceof Character) {
      return value.hashCode();
    }
    if (value instanceof Number && value.getClass().getName().startsWith("java.lang.")) {
      return value.hashCode();
    }
    if (depth > DEEPEST || seen.size() > MOST_OBJECTS || seen.put(value, value) != null) {
      return 1;
    }
    if (value.getClass().getClassLoader() != watched || value.getClass().isArray()) {
      int hash = 2;
      for (Object part : partsOf(value)) {
        hash = 31 * hash + of(part, depth + 1);
      }
      return hash;
    }
    int hash = value instanceof Enum ? ((Enum<?>) value).ordinal() : 3;
    Class<?> type = value.getClass();
    while (type.getClassLoader() == watched) {
      for (Field field : fieldsOf(type)) {
        if (!Modifier.isStatic(field.getModifiers())) {
          hash = 31 * hash + ofField(field, value, depth);
        }
      }
      type = type.getSuperclass();
    }
    return hash;
  }

  private static List<Object> partsOf(Object value) {
    List<Object> parts = new ArrayList<>();
    if (value.getClass().isArray()) {
      for (int i = 0; i < Math.min(Array.getLength(value), MOST_ELEMENTS); i++) {
        parts.add(Array.get(value, i));
      }
    } else if (value instanceof Map) {
      parts.addAll(((Map<?, ?>) value).keySet());
      parts.addAll(((Map<?, ?>) value).values());
    } else if (value instanceof Collection) {
      parts.addAll((Collection<?>) value);
    } else if (value instanceof AtomicReference) {
      parts.add(((AtomicReference<?>) value).get());
    } else if (value instanceof AtomicBoolean || value instanceof CharSequence) {
      parts.add(value.toString());
    } else if (value instanceof ThreadLocal) {
      parts.add(((ThreadLocal<?>) value).get());
    }
    return parts;
  }
}
