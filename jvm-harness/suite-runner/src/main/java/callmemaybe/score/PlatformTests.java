package callmemaybe.score;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs a class with the engines of the JUnit Platform, which JUnit 5 and 6 share. */
final class PlatformTests implements TestExecutionListener {
  private final Launcher launcher = LauncherFactory.create();
  private final Journal journal;
  private final Set<String> dynamic = new HashSet<>();

  /** A nested class is on the list by itself too, and its tests are to run once. */
  private final Set<String> started = new HashSet<>();

  private TestPlan plan;
  private Class<?> running;

  PlatformTests(Journal journal) {
    this.journal = journal;
  }

  /** Returns whether any engine has found tests in it. */
  boolean run(Class<?> type, List<Selection> tasks) {
    running = type;
    dynamic.clear();
    PostDiscoveryFilter selected = test -> FilterResult.includedIf(isSelected(test, tasks));
    LauncherDiscoveryRequestBuilder request =
        LauncherDiscoveryRequestBuilder.request()
            .selectors(DiscoverySelectors.selectClass(type))
            .filters(new PlatformFilter(), selected)
            // Coverage can be told apart only for tests that take turns.
            .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
            .configurationParameter("junit.vintage.execution.parallel.enabled", "false");
    launcher.execute(request.build(), this);
    return PlatformFilter.hasExcluded() || plan.containsTests();
  }

  private boolean isSelected(TestDescriptor test, List<Selection> tasks) {
    // The Platform drops a group by itself once it is empty.
    if (test.isRoot() || !test.getChildren().isEmpty()) {
      return true;
    }
    if (started.contains(test.getUniqueId().toString())) {
      return false;
    }
    TestSource source = test.getSource().orElse(null);
    String className = running.getName();
    String method = test.getDisplayName();
    String engine = test.getUniqueId().getEngineId().orElse("");
    if (source instanceof MethodSource) {
      className = ((MethodSource) source).getClassName();
      String variant = engine.equals(Selection.VINTAGE) ? Junit4Tests.variantOf(method) : "";
      method = ((MethodSource) source).getMethodName() + variant;
    }
    Predicate<String> isInGroup = group -> TagFilter.includeTags(group).apply(test).included();
    for (Selection task : tasks) {
      if (task.hasEngine(engine) && task.runs(running.getName(), className, method, isInGroup)) {
        return true;
      }
    }
    journal.unselected(test.getUniqueId().toString());
    return false;
  }

  @Override
  public void testPlanExecutionStarted(TestPlan next) {
    plan = next;
  }

  @Override
  public void dynamicTestRegistered(TestIdentifier test) {
    dynamic.add(test.getUniqueId());
  }

  @Override
  public void executionStarted(TestIdentifier test) {
    started.add(test.getUniqueId());
    journal.started(node(test));
  }

  @Override
  public void executionSkipped(TestIdentifier test, String reason) {
    journal.skipped(node(test));
    plan.getDescendants(test).forEach(inner -> journal.skipped(node(inner)));
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    switch (result.getStatus()) {
      case SUCCESSFUL:
        journal.passed(node(test));
        break;
      case ABORTED:
        journal.skipped(node(test));
        break;
      default:
        journal.failed(node(test), result.getThrowable().orElseGet(AssertionError::new));
    }
  }

  private Node node(TestIdentifier test) {
    String id = test.getUniqueId();
    String name = test.getDisplayName();
    String key = "";
    String variant = name;
    if (!dynamic.contains(id)) {
      // An engine's own id would leave out the tests of every class.
      key = test.getParentId().isPresent() ? id : running.getName();
      // The vintage engine lists the runs of a parameterised method up front, as `add[0]`.
      variant = name.endsWith("]") ? Junit4Tests.variantOf(name) : "";
    }
    String owner = running.getName();
    for (TestIdentifier at = test; at != null; at = plan.getParent(at).orElse(null)) {
      TestSource source = at.getSource().orElse(null);
      if (source instanceof MethodSource) {
        MethodSource method = (MethodSource) source;
        return new Node(
            id, key, method.getClassName(), method.getMethodName(), variant, test.isTest());
      } else if (source instanceof ClassSource) {
        owner = ((ClassSource) source).getClassName();
        break;
      }
    }
    return new Node(id, key, owner, "", test.isTest() ? name : "", test.isTest());
  }
}
