package callmemaybe.runtime;

import java.time.Instant;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Random;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * Stands between the subject and what differs from run to run: the clock, unseeded randomness,
 * identity hashes and the environment. A read taints the call, and gets an answer that depends only
 * on the {@link Variation}. So the search repeats, and a value that is luck can be found out.
 */
public final class Sources {
  // Taint bits: see crates/model/src/exec/mod.rs.
  public static final int CLOCK = 1;
  public static final int RANDOM = 2;
  public static final int IDENTITY = 4;
  public static final int ENVIRONMENT = 8;
  public static final int UNANSWERED = 32;
  public static final int ORDER = 64;
  public static final int THREADS = 128;
  public static final int ZONE = 256;

  /** Rejection sampling would spin for ever on an extreme that never changes. */
  private static final int EXTREME_DRAWS = 4;

  private static final int MOST_REMEMBERED_HASHES = 20_000;

  private static final Set<Random> UNSEEDED =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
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

  private static Variation variation = Variation.PLAIN;
  private static int taint;
  private static int remembered;
  private static int clockReads;
  private static int draws;
  private static int drawsInCall;
  private static int hashes;
  private static Properties lentProperties;

  private Sources() {}

  public static void beginSequence(Variation next) {
    // Interned strings outlive a sequence, and need other hashes on another machine.
    boolean forgets = next != variation || HASHES.size() > MOST_REMEMBERED_HASHES;
    if (forgets) {
      HASHES.clear();
    }
    // Counting afresh can give two such strings one hash. That must not hold on every machine.
    if (forgets || !next.isOtherMachine()) {
      hashes = 0;
    }
    variation = next;
    clockReads = 0;
    draws = 0;
  }

  public static Variation variation() {
    return variation;
  }

  public static void beginSubject() {
    remembered = 0;
  }

  /** Notes a source whose values the subject may keep beyond the sequence that read them. */
  static void remember(int source) {
    remembered |= source;
  }

  /** The machine, if any call has read it, and whatever else static initialisers have read. */
  public static int remembered() {
    return remembered;
  }

  public static void forgetObjects() {
    HASHES.clear();
    STATIC_HASHES.clear();
  }

  /** Returns the taint of the call that has ended. */
  public static int endCall() {
    if (lentProperties != null && !lentProperties.equals(System.getProperties())) {
      Guard.mark(Hazard.GLOBAL_STATE, "System.getProperties");
    }
    int ended = taint;
    lentProperties = null;
    drawsInCall = 0;
    taint = 0;
    return ended;
  }

  /** Which call runs an initialiser is chance. What it reads is varied with a new loader. */
  public static void taint(int source) {
    if (!Guard.watching()) {
      return;
    }
    if (Guard.initialising == 0) {
      taint |= source;
    } else {
      remember(source & ~ENVIRONMENT & ~ZONE);
    }
  }

  static int taintSoFar() {
    return taint;
  }

  static void untaint(int sources) {
    taint &= ~sources;
  }

  public static long currentTimeMillis() {
    if (!Guard.watching()) {
      return System.currentTimeMillis();
    }
    taint(CLOCK);
    return variation.millis(Guard.initialising == 0 ? clockReads++ : 0) + Timers.millisInSequence();
  }

  public static long nanoTime() {
    return Guard.watching() ? currentTimeMillis() * 1_000_000 : System.nanoTime();
  }

  public static Instant instant(Instant real) {
    return Guard.watching() ? Instant.ofEpochMilli(currentTimeMillis()) : real;
  }

  public static void unseeded(Random random) {
    UNSEEDED.add(random);
  }

  public static void seeded(Random random) {
    UNSEEDED.remove(random);
  }

  /** Filters what {@code Random.next} returns. */
  public static int next(int real, Random random, int bits) {
    if (!Guard.watching() || !UNSEEDED.contains(random)) {
      return real;
    }
    taint(RANDOM);
    int draw = Guard.initialising == 0 ? draws++ : 0;
    return variation.randomBits(draw, drawsInCall++ < EXTREME_DRAWS) >>> (32 - bits);
  }

  /** Overwrites what {@code SecureRandom} has drawn. An initialiser keeps it, and so varies. */
  public static void nextBytes(byte[] bytes) {
    if (!Guard.watching() || Guard.initialising > 0) {
      return;
    }
    taint(RANDOM);
    int bits = 0;
    for (int i = 0; i < bytes.length; i++) {
      bits = i % 4 == 0 ? variation.randomBits(draws++, drawsInCall++ < EXTREME_DRAWS) : bits >> 8;
      bytes[i] = (byte) bits;
    }
  }

  /** Filters the seed from which {@code ThreadLocalRandom} makes its next number. */
  public static long nextSeed(long real) {
    if (!Guard.watching() || Guard.initialising > 0) {
      return real;
    }
    taint(RANDOM);
    return variation.randomBits(draws++, false);
  }

  public static int identityHashCode(Object object) {
    if (object == null || !Guard.watching()) {
      return System.identityHashCode(object);
    }
    taint(IDENTITY);
    Integer known = STATIC_HASHES.get(object);
    if (known == null && (known = HASHES.get(object)) == null) {
      boolean lasts = Guard.initialising > 0 || object instanceof Enum || object instanceof Class;
      known = variation.identityHash(lasts ? ~STATIC_HASHES.size() : hashes++);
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

  public static String getenv(String name) {
    taint(ENVIRONMENT);
    return variation.variable(System.getenv(name));
  }

  public static String getProperty(String key) {
    return isOwn(key) ? System.getProperty(key) : variation.property(key, System.getProperty(key));
  }

  /** Notes the read of a property, and returns whether the test has set it. */
  private static boolean isOwn(String key) {
    boolean isOwn = Globals.readProperty(key);
    if (!isOwn && !"line.separator".equals(key)) {
      taint(ENVIRONMENT);
    }
    return isOwn;
  }

  private static String noted(String key) {
    isOwn(key);
    return key;
  }

  public static boolean getBoolean(String key) {
    return Boolean.getBoolean(noted(key));
  }

  public static Integer getInteger(String key) {
    return Integer.getInteger(noted(key));
  }

  public static Integer getInteger(String key, int fallback) {
    return Integer.getInteger(noted(key), fallback);
  }

  public static Integer getInteger(String key, Integer fallback) {
    return Integer.getInteger(noted(key), fallback);
  }

  public static Long getLong(String key) {
    return Long.getLong(noted(key));
  }

  public static Long getLong(String key, long fallback) {
    return Long.getLong(noted(key), fallback);
  }

  public static Long getLong(String key, Long fallback) {
    return Long.getLong(noted(key), fallback);
  }

  public static String getProperty(String key, String fallback) {
    String value = getProperty(key);
    return value == null ? fallback : value;
  }

  /** Lends a copy, since a change to the real table would pass no hook. */
  public static Properties getProperties() {
    taint(ENVIRONMENT);
    Properties copy = Machine.properties();
    lentProperties = Guard.initialising == 0 && !variation.isStranger() ? copy : null;
    return copy;
  }

  public static int availableProcessors(Runtime runtime) {
    Objects.requireNonNull(runtime);
    taint(ENVIRONMENT);
    return variation.processors();
  }
}
