package callmemaybe.maven;

import callmemaybe.plugin.Goal;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Measures coverage and killed mutants. */
@Mojo(name = "score", requiresDependencyResolution = ResolutionScope.TEST, threadSafe = true)
@Execute(phase = LifecyclePhase.TEST_COMPILE)
public final class ScoreMojo extends GoalMojo {
  /** Maven makes the instances. */
  public ScoreMojo() {
    super(Goal.SCORE);
  }
}
