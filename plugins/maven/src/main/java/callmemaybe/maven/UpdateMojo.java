package callmemaybe.maven;

import callmemaybe.plugin.Goal;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Lists what behaves differently since the tests were installed. */
@Mojo(name = "update", requiresDependencyResolution = ResolutionScope.TEST, threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_TEST_RESOURCES)
public final class UpdateMojo extends GoalMojo {
  /** Maven makes the instances. */
  public UpdateMojo() {
    super(Goal.UPDATE);
  }
}
