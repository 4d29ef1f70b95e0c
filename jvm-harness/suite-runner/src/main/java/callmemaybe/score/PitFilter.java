package callmemaybe.score;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.pitest.classinfo.ClassByteArraySource;
import org.pitest.help.PitHelpError;
import org.pitest.junit.JUnitTestPlugin;
import org.pitest.testapi.Configuration;
import org.pitest.testapi.TestGroupConfig;
import org.pitest.testapi.TestPluginFactory;
import org.pitest.testapi.TestSuiteFinder;
import org.pitest.testapi.TestUnit;
import org.pitest.testapi.TestUnitFinder;

/**
 * Keeps failed JUnit 4 tests from PIT, which by itself can leave out only whole classes, and does
 * not survive a test that exits or hangs.
 */
public final class PitFilter implements TestPluginFactory {
  /** For the service loader. */
  public PitFilter() {}

  @Override
  public String name() {
    return "callmemaybe";
  }

  @Override
  public String description() {
    return "JUnit 4 without the tests that have failed";
  }

  @Override
  public Configuration createTestFrameworkConfiguration(
      TestGroupConfig groups,
      ClassByteArraySource classes,
      Collection<String> excludedRunners,
      Collection<String> includedMethods) {
    return new Filtered(
        new JUnitTestPlugin()
            .createTestFrameworkConfiguration(groups, classes, excludedRunners, includedMethods));
  }

  /** PIT asks this first, and goes on to its own finders for a class with nothing to leave out. */
  private static final class Filtered implements Configuration {
    private final Configuration junit4;

    Filtered(Configuration junit4) {
      this.junit4 = junit4;
    }

    @Override
    public int priority() {
      return 0;
    }

    @Override
    public TestUnitFinder testUnitFinder() {
      return (type, listener) -> {
        if (LeftOut.isEmpty()) {
          return List.of();
        }
        List<TestUnit> units =
            new ArrayList<>(junit4.testUnitFinder().findTestUnits(type, listener));
        boolean hasFailed = units.removeIf(unit -> LeftOut.has(unit.getDescription().getName()));
        return hasFailed ? units : List.of();
      };
    }

    @Override
    public TestSuiteFinder testSuiteFinder() {
      return type -> List.of();
    }

    @Override
    public Optional<PitHelpError> verifyEnvironment() {
      return junit4.verifyEnvironment();
    }
  }
}
