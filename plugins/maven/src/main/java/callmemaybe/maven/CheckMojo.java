package callmemaybe.maven;

import callmemaybe.plugin.Goal;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Fails for a bug that the merge base lacks. */
@Mojo(name = "check", requiresDependencyResolution = ResolutionScope.TEST, threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_TEST_RESOURCES)
public final class CheckMojo extends GoalMojo {
  /** Maven makes the instances. */
  public CheckMojo() {
    super(Goal.CHECK);
  }
}
