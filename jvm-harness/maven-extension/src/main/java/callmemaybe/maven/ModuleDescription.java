package callmemaybe.maven;

import java.io.IOException;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;

/** What {@code crates/project} has to know of a module. The extension and the plugin share it. */
final class ModuleDescription {
  private ModuleDescription() {}

  static boolean compilesTests(MojoExecution mojo) {
    return mojo.getArtifactId().equals("maven-compiler-plugin")
        && mojo.getGoal().equals("testCompile");
  }

  /** The mojo is the compiler's for the tests, with all its configuration. */
  static Description of(
      MavenSession session, MavenProject project, MojoExecution mojo, ToolchainManager toolchains)
      throws IOException, DependencyResolutionRequiredException {
    // A forked lifecycle adds its generated sources to a copy of the project.
    MavenProject compiled = project.getExecutionProject();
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
    out.add("sources", compiled.getCompileSourceRoots());
    out.add("test-sources", project.getBuild().getTestSourceDirectory());
    out.add("test-sources", compiled.getTestCompileSourceRoots());
    out.add("encoding", compiler.text("encoding"));
    out.add("release", compiler.text("testRelease", "release", "testSource", "source"));
    out.add("compiler-option", compiler.list("compilerArgs"));
    if ("true".equals(compiler.text("enablePreview"))) {
      out.add("compiler-option", "--enable-preview");
    }
    out.add("patches-module", !"false".equals(compiler.text("useModulePath")));
    out.add("java-home", javaHome(session, toolchains, compiler, surefire.first()));
    surefire.describe(out);
    for (Plugin plugin : project.getBuildPlugins()) {
      out.add("plugin", nameOf(plugin));
    }
    return out;
  }

  /** Its key, with the id of the last execution that has a configuration, if any has. */
  private static String nameOf(Plugin plugin) {
    String name = plugin.getKey();
    for (PluginExecution execution : plugin.getExecutions()) {
      if (execution.getConfiguration() != null) {
        name = plugin.getKey() + "@" + execution.getId();
      }
    }
    return name;
  }

  /** The JDK that runs the tests, else the one that compiles them, else Maven's own. */
  private static String javaHome(
      MavenSession session, ToolchainManager manager, Parameters compiler, Parameters surefire) {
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
