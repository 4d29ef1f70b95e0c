package callmemaybe.maven;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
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
 * need. {@code src/project/layout.rs} reads the descriptions.
 */
public final class Describer extends AbstractEventSpy {
  private static final String SUREFIRE = "org.apache.maven.plugins:maven-surefire-plugin";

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
      throws DependencyResolutionRequiredException, ComponentLookupException {
    Parameters compiler = Parameters.of(session, mojo);
    Plugin surefirePlugin = project.getPlugin(SUREFIRE);
    Parameters surefire = Parameters.ofTests(session, mojo, surefirePlugin);
    List<String> lines = new ArrayList<>();
    add(lines, "folder", project.getBasedir());
    add(lines, "build-folder", project.getBuild().getDirectory());
    add(lines, "classes", project.getBuild().getOutputDirectory());
    add(lines, "test-classes", project.getBuild().getTestOutputDirectory());
    add(lines, "compile-path", project.getCompileClasspathElements());
    add(lines, "test-compile-path", project.getTestClasspathElements());
    add(lines, "test-run-path", project.getTestClasspathElements());
    add(lines, "test-run-path", surefire.list("additionalClasspathElements"));
    add(lines, "sources", project.getCompileSourceRoots());
    add(lines, "test-sources", project.getBuild().getTestSourceDirectory());
    add(lines, "test-sources", project.getTestCompileSourceRoots());
    add(lines, "encoding", compiler.text("encoding"));
    add(lines, "release", compiler.text("testRelease", "release", "testSource", "source"));
    add(lines, "compiler-option", compiler.list("compilerArgs"));
    if ("true".equals(compiler.text("enablePreview"))) {
      add(lines, "compiler-option", "--enable-preview");
    }
    add(lines, "patches-module", !"false".equals(compiler.text("useModulePath")));
    add(lines, "java-home", javaHome(session, compiler, surefire));
    add(lines, "jvm-line", surefire.textOrProperty("argLine"));
    for (Map.Entry<String, String> entry : surefire.map("systemPropertyVariables").entrySet()) {
      add(lines, "jvm-option", "-D" + entry.getKey() + "=" + entry.getValue());
    }
    for (Map.Entry<String, String> entry : surefire.map("environmentVariables").entrySet()) {
      add(lines, "variable", entry.getKey() + "=" + entry.getValue());
    }
    add(lines, "group", surefire.textOrProperty("groups"));
    add(lines, "excluded-group", surefire.textOrProperty("excludedGroups"));
    add(lines, "include", surefire.list("includes"));
    add(lines, "exclude", surefire.list("excludes"));
    add(lines, "surefire", surefirePlugin == null ? null : surefirePlugin.getVersion());
    for (Plugin plugin : project.getBuildPlugins()) {
      String configured = "";
      for (PluginExecution execution : plugin.getExecutions()) {
        configured = execution.getConfiguration() == null ? configured : "@" + execution.getId();
      }
      add(lines, "plugin", plugin.getKey() + configured);
    }
    return lines;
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

  private static void add(List<String> lines, String key, Object value) {
    if (value instanceof Collection) {
      ((Collection<?>) value).forEach(element -> add(lines, key, element));
    } else if (value != null) {
      lines.add(key + "=" + value.toString().replaceAll("[\r\n]", " "));
    }
  }
}
