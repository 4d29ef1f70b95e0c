package callmemaybe.score;

import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.launcher.PostDiscoveryFilter;

/** Keeps failed tests from the JUnit Platform. In PIT's JVMs, it is found as a service. */
public final class PlatformFilter implements PostDiscoveryFilter {
  private static final AtomicBoolean HAS_EXCLUDED = new AtomicBoolean();

  /** For the service loader. */
  public PlatformFilter() {}

  /** Whether any test has been left out since the last call. */
  static boolean hasExcluded() {
    return HAS_EXCLUDED.getAndSet(false);
  }

  @Override
  public FilterResult apply(TestDescriptor test) {
    for (TestDescriptor at = test; at != null; at = at.getParent().orElse(null)) {
      if (LeftOut.has(at.getUniqueId().toString())) {
        HAS_EXCLUDED.set(true);
        return FilterResult.excluded("it has failed before");
      }
    }
    return FilterResult.included("it has not failed");
  }
}
