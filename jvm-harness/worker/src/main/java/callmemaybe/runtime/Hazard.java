package callmemaybe.runtime;

/**
 * Why a call was stopped. The ordinals are on the wire: see {@code crates/jvm/src/workers/wire.rs}.
 */
public enum Hazard {
  WRITE,
  CONNECT,
  SPAWN,
  EXIT,
  THREAD,
  WAIT,
  STDIN,
  FLOOD,
  GLOBAL_STATE,
  STATIC_STATE,
  LIST_FOLDER,
  FUEL,
  MEMORY,
  LINKAGE;

  /** Whether the call would reach outside the JVM, or end it. */
  boolean escapes() {
    return compareTo(EXIT) <= 0;
  }
}
