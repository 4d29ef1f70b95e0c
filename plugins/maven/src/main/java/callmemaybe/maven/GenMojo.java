package callmemaybe.maven;

import callmemaybe.plugin.Goal;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Writes tests, and reports bugs. */
@Mojo(name = "gen", requiresDependencyResolution = ResolutionScope.TEST, threadSafe = true)
@Execute(phase = LifecyclePhase.TEST_COMPILE)
public final class GenMojo extends GoalMojo {
  /** Maven makes the instances. */
  public GenMojo() {
    super(Goal.GEN);
  }
}
