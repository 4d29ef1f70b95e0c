package callmemaybe.maven;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.eventspy.AbstractEventSpy;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;
import org.codehaus.plexus.PlexusContainer;
import org.codehaus.plexus.component.repository.exception.ComponentLookupException;

/**
 * Describes each module once its tests are compiled, which is when Maven has resolved all that they
 * need. {@code crates/project} reads the descriptions.
 */
public final class Describer extends AbstractEventSpy {
  private PlexusContainer container;

  /** Maven makes the one instance. */
  public Describer() {}

  @Override
  public void init(Context context) {
    container = (PlexusContainer) context.getData().get("plexus");
  }

  @Override
  public void onEvent(Object any)
      throws IOException, DependencyResolutionRequiredException, ComponentLookupException {
    if (!(any instanceof ExecutionEvent)) {
      return;
    }
    ExecutionEvent event = (ExecutionEvent) any;
    MojoExecution mojo = event.getMojoExecution();
    if (event.getType() != ExecutionEvent.Type.MojoSucceeded
        || !mojo.getArtifactId().equals("maven-compiler-plugin")
        || !mojo.getGoal().equals("testCompile")) {
      return;
    }
    MavenSession session = event.getSession();
    MavenProject project = event.getProject();
    String folder = session.getUserProperties().getProperty("callmemaybe.descriptions");
    File file = new File(folder, String.format("%05d", session.getProjects().indexOf(project)));
    // Later executions are for other releases of a multi-release jar.
    if (!file.exists()) {
      Files.write(file.toPath(), describe(session, project, mojo), StandardCharsets.UTF_8);
    }
  }

  private List<String> describe(MavenSession session, MavenProject project, MojoExecution mojo)
      throws IOException, DependencyResolutionRequiredException, ComponentLookupException {
    Parameters compiler = Parameters.of(session, mojo);
    Surefire surefire = new Surefire(session, project, mojo);
    Description out = new Description();
    out.add("folder", project.getBasedir());
    out.add("build-folder", project.getBuild().getDirectory());
    out.add("classes", project.getBuild().getOutputDirectory());
    out.add("test-classes", project.getBuild().getTestOutputDirectory());
    out.add("compile-path", project.getCompileClasspathElements());
    out.add("test-compile-path", project.getTestClasspathElements());
    out.add("test-run-path", project.getTestClasspathElements());
    out.add("test-run-path", surefire.first().list("additionalClasspathElements"));
    out.add("sources", project.getCompileSourceRoots());
    out.add("test-sources", project.getBuild().getTestSourceDirectory());
    out.add("test-sources", project.getTestCompileSourceRoots());
    out.add("encoding", compiler.text("encoding"));
    out.add("release", compiler.text("testRelease", "release", "testSource", "source"));
    out.add("compiler-option", compiler.list("compilerArgs"));
    if ("true".equals(compiler.text("enablePreview"))) {
      out.add("compiler-option", "--enable-preview");
    }
    out.add("patches-module", !"false".equals(compiler.text("useModulePath")));
    out.add("java-home", javaHome(session, compiler, surefire.first()));
    surefire.describe(out);
    for (Plugin plugin : project.getBuildPlugins()) {
      String configured = "";
      for (PluginExecution execution : plugin.getExecutions()) {
        configured = execution.getConfiguration() == null ? configured : "@" + execution.getId();
      }
      out.add("plugin", plugin.getKey() + configured);
    }
    return out.lines;
  }

  /** The JDK that runs the tests, else the one that compiles them, else Maven's own. */
  private String javaHome(MavenSession session, Parameters compiler, Parameters surefire)
      throws ComponentLookupException {
    ToolchainManager manager = container.lookup(ToolchainManager.class);
    List<Toolchain> toolchains = new ArrayList<>();
    for (Parameters plugin : new Parameters[] {surefire, compiler}) {
      if (!plugin.map("jdkToolchain").isEmpty()) {
        toolchains.addAll(manager.getToolchains(session, "jdk", plugin.map("jdkToolchain")));
      }
    }
    toolchains.add(manager.getToolchainFromBuildContext("jdk", session));
    String tool = surefire.textOrProperty("jvm");
    if (tool == null && toolchains.get(0) != null) {
      tool = toolchains.get(0).findTool("java");
    }
    return tool == null || Paths.get(tool).getNameCount() < 3
        ? System.getProperty("java.home")
        : Paths.get(tool).getParent().getParent().toString();
  }
}
