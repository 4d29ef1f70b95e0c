package callmemaybe.maven;

import callmemaybe.plugin.Goal;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Serves the report, and saves the decisions on its findings. */
@Mojo(name = "audit", requiresDependencyResolution = ResolutionScope.TEST, threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_TEST_RESOURCES)
public final class AuditMojo extends GoalMojo {
  /** Maven makes the instances. */
  public AuditMojo() {
    super(Goal.AUDIT);
  }
}
