package callmemaybe.maven;

import java.io.File;
import java.io.IOException;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.execution.MojoExecutionListener;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.ToolchainManager;

/**
 * Describes each module once its tests are compiled, which is when Maven has resolved all that they
 * need. Maven 4 tells a module's toolchain only to a listener of mojos, and not to an event spy.
 */
public final class Describer implements MojoExecutionListener {
  private ToolchainManager toolchains;

  /** Maven makes the one instance. */
  public Describer() {}

  @Override
  public void beforeMojoExecution(MojoExecutionEvent event) {}

  @Override
  public void afterExecutionFailure(MojoExecutionEvent event) {}

  @Override
  public void afterMojoExecutionSuccess(MojoExecutionEvent event) throws MojoExecutionException {
    MavenSession session = event.getSession();
    MavenProject project = event.getProject();
    String folder = session.getUserProperties().getProperty("callmemaybe.descriptions");
    File file = new File(folder, String.format("%05d", session.getProjects().indexOf(project)));
    // Later executions are for other releases of a multi-release jar.
    if (!ModuleDescription.compilesTests(event.getExecution()) || file.exists()) {
      return;
    }
    try {
      ModuleDescription.of(session, project, event.getExecution(), toolchains).write(file.toPath());
    } catch (IOException | DependencyResolutionRequiredException failed) {
      throw new MojoExecutionException("callmemaybe cannot describe " + project.getId(), failed);
    }
  }
}
