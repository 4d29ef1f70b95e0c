package callmemaybe.instrument;

/** What a method of the JDK does that the harness has to know, or to change. */
enum Hook {
  /** The first argument is a path that is read. */
  READS_ARGUMENT,
  /** The result tells something about the file that {@code this} names. */
  READS_THIS,
  /** The method changes the file that {@code this} names, and those that its arguments do. */
  WRITES_THIS,
  WRITES_ARGUMENTS,
  /** The method makes a file in the folder that its last argument names. */
  WRITES_IN_FOLDER,
  LISTS_THIS,
  LISTS_ARGUMENT,
  CHANGES_PROPERTY,
  READS_ZONE,
  CHANGES_ZONE,
  CHANGES_OUTPUT,
  STARTS_THREAD,
  RUNS_THREAD,
  JOINS_THREAD,
  PARKS,
  UNPARKS,
  /** The class's reads of the clock and its waits are redirected. */
  KEEPS_TIME,
  READS_VARIABLES,
  READS_PROPERTY,
  READS_SET_ORDER,
  AWAITS_TASK,
  OPENS_RANDOM_ACCESS,
  OPENS_CHANNEL,
  /** The method's own calls of {@code System.currentTimeMillis} are redirected. */
  READS_CLOCK,
  RETURNS_INSTANT,
  RANDOM_UNSEEDED,
  RANDOM_SEEDED,
  RANDOM_NEXT,
  RANDOM_BYTES,
  RANDOM_SEED,
  TAINTS_RANDOM,
  TAINTS_ENVIRONMENT,
  /** The method's one int argument tells how much work it is. */
  COSTS_ARGUMENT
}
