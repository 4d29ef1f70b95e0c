package callmemaybe.runtime;

import java.lang.management.ManagementFactory;

/** The clock for time limits. Unlike that on the wall, a busy machine does not move it. */
public final class CpuTime {
  private CpuTime() {}

  // Thread.threadId needs Java 19.
  @SuppressWarnings("deprecation")
  public static long millis(Thread thread) {
    return ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()) / 1_000_000;
  }
}
