package callmemaybe.runtime;

import java.util.IdentityHashMap;
import java.util.Map;

/** Gives the subject identity hashes that depend only on the {@link Variation} and their order. */
public final class IdentityHashes {
  private static final int MOST_REMEMBERED_HASHES = 20_000;

  private static final Map<Object, Integer> HASHES = new IdentityHashMap<>();
  private static final Map<Object, Integer> STATIC_HASHES = new IdentityHashMap<>();
  private static final ClassValue<Boolean> HASHED_BY_IDENTITY =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          try {
            Class<?> owner = type.getMethod("hashCode").getDeclaringClass();
            return owner == Object.class || owner == Enum.class;
          } catch (NoSuchMethodException | LinkageError unknown) {
            return false;
          }
        }
      };

  private static int hashes;

  private IdentityHashes() {}

  static void beginSequence(Variation last, Variation next) {
    // Interned strings outlive a sequence, and need other hashes on another machine.
    boolean forgets = next != last || HASHES.size() > MOST_REMEMBERED_HASHES;
    if (forgets) {
      HASHES.clear();
    }
    // Counting afresh can give two such strings one hash. That must not hold on every machine.
    if (forgets || !next.isOtherMachine()) {
      hashes = 0;
    }
  }

  public static void forgetObjects() {
    HASHES.clear();
    STATIC_HASHES.clear();
  }

  /** Stands for {@code System.identityHashCode}. */
  public static int identityHashCode(Object object) {
    if (object == null || !Guard.watching()) {
      return System.identityHashCode(object);
    }
    Sources.taint(Sources.IDENTITY);
    Integer known = STATIC_HASHES.get(object);
    if (known == null && (known = HASHES.get(object)) == null) {
      boolean lasts = Guard.initialising > 0 || object instanceof Enum || object instanceof Class;
      known = Sources.variation().identityHash(lasts ? ~STATIC_HASHES.size() : hashes++);
      (lasts ? STATIC_HASHES : HASHES).put(object, known);
    }
    return known;
  }

  /** Stands for a virtual call of {@code hashCode}. */
  public static int hashOf(Object object) {
    boolean byValue = object instanceof String || !HASHED_BY_IDENTITY.get(object.getClass());
    return byValue ? object.hashCode() : identityHashCode(object);
  }

  /** Stands for {@code Objects.hashCode}. */
  public static int hashOfNullable(Object object) {
    return object == null ? 0 : hashOf(object);
  }
}
