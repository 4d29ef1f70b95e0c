package callmemaybe.runtime;

/**
 * Why a call was stopped. The ordinals are on the wire: see {@code crates/jvm/src/workers/wire}.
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
  LINKAGE,
  GIVEN_PATH;

  /** Details that the supervisor knows by these words: see {@code crates/model/src/exec}. */
  public static final String OUT_OF_MEMORY = "OutOfMemoryError";

  public static final String BLOCKED = "a blocking call";

  /** Whether the call would reach outside the JVM, or end it. */
  boolean escapes() {
    return this == WRITE || this == CONNECT || this == SPAWN || this == EXIT;
  }
}
