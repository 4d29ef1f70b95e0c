package callmemaybe.runtime;

import java.time.Instant;
import java.util.Collections;
import java.util.Random;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * Stands between the subject and what differs from run to run: the clock and unseeded randomness,
 * and with their own classes {@link IdentityHashes} and the {@link Environment}. A read taints the
 * call, and gets an answer that depends only on the {@link Variation}. So the search repeats, and a
 * value that is luck can be found out.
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

  private static final Set<Random> UNSEEDED =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private static Variation variation = Variation.PLAIN;
  private static int taint;
  private static int remembered;
  private static int clockReads;
  private static int draws;
  private static int drawsInCall;

  private Sources() {}

  public static void beginSequence(Variation next) {
    IdentityHashes.beginSequence(variation, next);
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

  /** Returns the taint of the call that has ended. */
  public static int endCall() {
    Environment.endCall();
    int ended = taint;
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
}
